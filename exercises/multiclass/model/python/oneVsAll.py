import numpy as np
from lrCostFunction import lrCostFunction
from scipy.optimize import minimize


def oneVsAll(X, y, num_labels, lambda_):
    """Train a regularised classifier for each class."""
    m, n = X.shape
    X = np.column_stack([np.ones(m), X])
    all_theta = np.zeros((num_labels, n + 1))
    for k in range(num_labels):
        data = X, (y == k + 1).astype(int), lambda_
        all_theta[k] = minimize(lrCostFunction, np.zeros(n + 1), data, "L-BFGS-B", jac=True).x
    return all_theta
