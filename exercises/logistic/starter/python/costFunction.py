import numpy as np
from sigmoid import sigmoid


def costFunction(theta, X, y):
    """The logistic cost J at theta, and its gradient.

    theta is (n,), X is (m, n) with the ones column, y is (m,) of zeros and ones.
    J is a number and grad is (n,).
    """
    J = 0.0
    grad = np.zeros(theta.shape)

    # Your code goes here.

    return J, grad
