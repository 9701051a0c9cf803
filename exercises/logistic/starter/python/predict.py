import numpy as np
from sigmoid import sigmoid


def predict(theta, X):
    """The predicted label, 0 or 1, of each row of X.

    theta is (n,), X is (m, n) with the ones column, and p is (m,).
    """
    p = np.zeros(X.shape[0])

    # Your code goes here.

    return p
