import numpy as np


def average(x):
    return np.sum(x) / len(x)
