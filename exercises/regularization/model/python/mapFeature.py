import numpy as np


def mapFeature(X1, X2):
    """Every product of powers of X1 and X2 up to degree 6, in the handout's order."""
    powers = [(degree - j, j) for degree in range(7) for j in range(degree + 1)]
    return np.column_stack([X1**i * X2**j for i, j in powers])
