import numpy as np
from logLikelihood import logLikelihood
from sigmoid import sigmoid


def logisticGradientDescent(X, y, theta, alpha, num_iters):
    """Take num_iters steps down the logistic cost, from theta."""
    m = len(y)
    J_history = np.zeros(num_iters)
    for i in range(num_iters):
        theta = theta - alpha * X.T @ (sigmoid(X @ theta) - y) / m
        J_history[i] = -logLikelihood(theta, X, y) / m
    return theta, J_history
