import numpy as np
from sigmoid import sigmoid


def logLikelihood(theta, X, y):
    """The log-likelihood of theta: one number for all the examples."""
    h = sigmoid(np.asarray(X) @ np.ravel(theta))
    return np.sum(np.log(np.where(np.ravel(y) == 1, h, 1 - h)))
