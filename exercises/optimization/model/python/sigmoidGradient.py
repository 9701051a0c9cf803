import numpy as np
from sigmoid import sigmoid


def sigmoidGradient(z):
    """The slope of the sigmoid at each element of z."""
    g = sigmoid(z)
    return np.multiply(g, 1 - g)
