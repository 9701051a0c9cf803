import numpy as np
from sigmoid import sigmoid


def costFunction(theta, X, y):
    """The mean logistic cost and its gradient."""
    X, y = np.asarray(X), np.ravel(y).astype(float)
    h = sigmoid(X @ np.ravel(theta))
    J = -np.mean(np.log(np.where(y == 1, h, 1 - h)))
    grad = X.T @ (h - y) / len(y)
    return J, grad.reshape(np.shape(theta))
