import numpy as np


def linearRegCostFunction(X, y, theta, lambda_):
    """The regularised squared-error cost J at theta, and its gradient."""
    X, y, weights = np.asarray(X), np.ravel(y), np.ravel(theta)
    m = len(y)
    error = X @ weights - y
    rest = np.append(0, weights[1:])
    J = (error @ error + lambda_ * (rest @ rest)) / (2 * m)
    grad = (X.T @ error + lambda_ * rest) / m
    return J, grad.reshape(np.shape(theta))
