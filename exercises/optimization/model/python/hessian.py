import numpy as np
from sigmoidGradient import sigmoidGradient


def hessian(theta, X):
    """The second derivatives of the logistic cost J at theta."""
    X = np.asarray(X)
    slopes = sigmoidGradient(X @ np.ravel(theta))
    return (X.T * slopes) @ X / len(X)
