import numpy as np
from sigmoid import sigmoid


def logLikelihood(theta, X, y):
    """The log-likelihood of theta: one number for all the examples.

    theta is (n,), X is (m, n) with the ones column, y is (m,) of zeros and ones.
    """
    ll = 0.0

    # Your code goes here.

    return ll
