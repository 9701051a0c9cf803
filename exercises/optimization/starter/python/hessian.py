import numpy as np
from sigmoidGradient import sigmoidGradient


def hessian(theta, X):
    """The second derivatives of the logistic cost J at theta.

    theta is (n,), X is (m, n) with the ones column, and H is (n, n).
    """
    H = np.zeros((len(theta), len(theta)))

    # Your code goes here.

    return H
