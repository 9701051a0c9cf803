import numpy as np


def normalEqnReg(X, y, lambda_):
    """The weights that minimise the regularised squared-error cost."""
    L = np.eye(X.shape[1])
    L[0, 0] = 0
    return np.linalg.solve(X.T @ X + lambda_ * L, X.T @ y)
