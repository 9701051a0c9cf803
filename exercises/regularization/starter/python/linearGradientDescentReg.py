import numpy as np
from linearRegCostFunction import linearRegCostFunction


def linearGradientDescentReg(X, y, theta, alpha, lambda_, num_iters):
    """Take num_iters steps down the regularised squared-error cost, from theta.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    Returns the final theta, and J_history, (num_iters,): the cost after each step.
    """
    J_history = np.zeros(num_iters)

    # Your code goes here.

    return theta, J_history
