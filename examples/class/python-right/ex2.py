"""One module in snake_case, with the gradient as a second function and labels from 0."""

import numpy as np
from scipy.optimize import fmin_cg
from scipy.special import expit


def sigmoid(z):
    return expit(z)


def cost_function(theta, X, y):
    z = X @ theta
    return np.mean(np.logaddexp(0, z) - y * z)


def gradient(theta, X, y):
    return (sigmoid(X @ theta) - y) @ X / len(y)


def predict(X, theta):
    return [score >= 0 for score in X @ theta]


def one_vs_all(X, y, num_labels, lam):
    X = np.insert(X, 0, 1, axis=1)
    penalty = np.insert(np.full(X.shape[1] - 1, lam / len(y)), 0, 0)

    def train(targets):
        return fmin_cg(
            lambda theta: cost_function(theta, X, targets) + penalty @ theta**2 / 2,
            np.zeros(X.shape[1]),
            lambda theta: gradient(theta, X, targets) + penalty * theta,
        )

    return [train(y == label) for label in range(num_labels)]
