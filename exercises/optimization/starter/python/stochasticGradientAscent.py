import numpy as np
from sigmoid import sigmoid


def stochasticGradientAscent(X, y, theta, alpha, num_epochs):
    """Climb the log-likelihood one example at a time. Returns the final theta.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    # Your code goes here.

    return theta
