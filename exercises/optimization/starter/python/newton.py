import numpy as np
from hessian import hessian
from sigmoid import sigmoid
from sigmoidGradient import sigmoidGradient


def newton(X, y, theta, num_iters):
    """Take num_iters Newton steps on the logistic cost. Returns the final theta.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    # Your code goes here.

    return theta
