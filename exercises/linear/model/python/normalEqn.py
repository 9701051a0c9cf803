import numpy as np


def normalEqn(X, y):
    """The weights that minimise the squared-error cost."""
    return np.linalg.lstsq(X, y)[0]
