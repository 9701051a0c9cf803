import numpy as np
from logLikelihood import logLikelihood
from optimize import minimize, optimset
from sigmoid import sigmoid


def fitLogistic(X, y):
    """The weights that minimise the logistic cost, found by minimize."""
    m, n = X.shape

    def cost(theta):
        return -logLikelihood(theta, X, y) / m, X.T @ (sigmoid(X @ theta) - y) / m

    return minimize(cost, np.zeros(n), optimset("GradObj", "on", "MaxIter", 400)).x
