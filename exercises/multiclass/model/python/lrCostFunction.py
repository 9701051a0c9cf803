import numpy as np
from sigmoid import sigmoid


def lrCostFunction(theta, X, y, lambda_):
    """The regularised logistic cost J at theta, and its gradient."""
    X, y, weights = np.asarray(X), np.ravel(y), np.ravel(theta)
    m = len(y)
    h = sigmoid(X @ weights)
    rest = np.append(0, weights[1:])
    J = (-np.sum(np.log(np.where(y == 1, h, 1 - h))) + lambda_ / 2 * (rest @ rest)) / m
    grad = (X.T @ (h - y) + lambda_ * rest) / m
    return J, grad.reshape(np.shape(theta))
