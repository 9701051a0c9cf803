import numpy as np
from logLikelihood import logLikelihood
from optimize import minimize, optimset
from sigmoid import sigmoid


def fitLogistic(X, y):
    """The weights that minimise the logistic cost, found by minimize.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    theta = np.zeros(X.shape[1])

    # Your code goes here.

    return theta
