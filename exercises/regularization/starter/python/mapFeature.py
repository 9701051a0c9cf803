import numpy as np


def mapFeature(X1, X2):
    """Every product of powers of X1 and X2 up to degree 6, in the handout's order.

    X1 and X2 are (m,), and out is (m, 28).
    """
    out = np.zeros((np.size(X1), 28))

    # Your code goes here.

    return out
