import numpy as np
from lrCostFunction import lrCostFunction
from optimize import minimize, optimset


def oneVsAll(X, y, num_labels, lambda_):
    """Train a regularised classifier for each class.

    X is (m, n) without the ones column, y is (m,) of labels 1..num_labels.
    all_theta has a row of n + 1 weights for each class, intercept first.
    """
    all_theta = np.zeros((num_labels, X.shape[1] + 1))

    # Your code goes here.

    return all_theta
