import numpy as np


def trapezoidRule(f, a, b, n):
    y = f(np.linspace(a, b, n + 1))
    return (b - a) / n * np.sum(y[:-1] + y[1:]) / 2
