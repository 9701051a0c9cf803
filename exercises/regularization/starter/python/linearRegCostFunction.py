import numpy as np


def linearRegCostFunction(X, y, theta, lambda_):
    """The regularised squared-error cost J at theta, and its gradient.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    J is a number and grad is (n,).
    """
    J = 0.0
    grad = np.zeros(theta.shape)

    # Your code goes here.

    return J, grad
