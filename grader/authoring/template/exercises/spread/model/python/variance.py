import numpy as np
from average import average


def variance(x):
    return np.sum((x - average(x)) ** 2) / (len(x) - 1)
