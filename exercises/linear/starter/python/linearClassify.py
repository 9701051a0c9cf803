import numpy as np
from normalEqn import normalEqn


def linearClassify(X, y, X_new):
    """Fit a line to the labels y, and use it to label each row of X_new 0 or 1.

    X is (m, n) and X_new is (k, n), both with the ones column.
    y is (m,) of zeros and ones, and p is (k,).
    """
    p = np.zeros(X_new.shape[0])

    # Your code goes here.

    return p
