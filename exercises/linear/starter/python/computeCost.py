import numpy as np


def computeCost(X, y, theta):
    """The squared-error cost J at theta: one number.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    """
    J = 0.0

    # Your code goes here.

    return J
