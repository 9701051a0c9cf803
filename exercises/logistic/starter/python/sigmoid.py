import numpy as np


def sigmoid(z):
    """The sigmoid of each element of z.

    z is a number, a vector or a matrix, and g has the same shape.
    """
    g = np.zeros(np.shape(z))

    # Your code goes here.

    return g
