import numpy as np


def simpsonRule(f, a, b, n):
    y = f(np.linspace(a, b, n + 1))
    return (b - a) / n * np.sum(y[:-2:2] + 4 * y[1::2] + y[2::2]) / 3
