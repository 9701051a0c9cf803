import numpy as np
from sigmoid import sigmoid


def sigmoidGradient(z):
    """The slope of the sigmoid at each element of z.

    z is a number, a vector or a matrix, and g has the same shape.
    """
    g = np.zeros(np.shape(z))

    # Your code goes here.

    return g
