import numpy as np
from logLikelihood import logLikelihood
from sigmoid import sigmoid


def logisticGradientDescent(X, y, theta, alpha, num_iters):
    """Take num_iters steps down the logistic cost, from theta.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    Returns the final theta, and J_history, (num_iters,): the cost after each step.
    """
    J_history = np.zeros(num_iters)

    # Your code goes here.

    return theta, J_history
