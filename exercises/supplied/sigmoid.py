"""Supplied with the exercise. This copy earns no points."""

import numpy as np


def sigmoid(z):
    """The logistic function of each element of z."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))
