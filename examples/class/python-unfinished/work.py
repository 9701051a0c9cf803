import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(z))


def predict(theta, X):
    return sigmoid(X @ theta) >= 0.5


def costFunction(theta, X, y):
    return 0, np.zeros(theta.shape)
