import numpy as np
from hessian import hessian
from sigmoid import sigmoid


def newton(X, y, theta, num_iters):
    """Take num_iters Newton steps on the logistic cost."""
    for _ in range(num_iters):
        grad = X.T @ (sigmoid(X @ theta) - y) / len(y)
        theta = theta - np.linalg.solve(hessian(theta, X), grad)
    return theta
