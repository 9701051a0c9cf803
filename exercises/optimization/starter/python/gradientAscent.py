import numpy as np
from sigmoid import sigmoid


def gradientAscent(X, y, theta, alpha, num_iters):
    """Take num_iters steps up the log-likelihood, from theta. Returns the final theta.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    # Your code goes here.

    return theta
