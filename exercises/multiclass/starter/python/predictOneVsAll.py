import numpy as np
from sigmoid import sigmoid


def predictOneVsAll(all_theta, X):
    """The most likely class, from 1 to K, of each row of X.

    all_theta has a row of n + 1 weights for each class, intercept first.
    X is (m, n) without the ones column, and p is (m,).
    """
    p = np.zeros(X.shape[0])

    # Your code goes here.

    return p
