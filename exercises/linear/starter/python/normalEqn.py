import numpy as np


def normalEqn(X, y):
    """The weights that minimise the squared-error cost.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    """
    theta = np.zeros(X.shape[1])

    # Your code goes here.

    return theta
