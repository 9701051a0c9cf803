import numpy as np
from linearRegCostFunction import linearRegCostFunction


def linearGradientDescentReg(X, y, theta, alpha, lambda_, num_iters):
    """Take num_iters steps down the regularised squared-error cost, from theta."""
    J_history = np.zeros(num_iters)
    _, grad = linearRegCostFunction(X, y, theta, lambda_)
    for i in range(num_iters):
        theta = theta - alpha * grad
        J_history[i], grad = linearRegCostFunction(X, y, theta, lambda_)
    return theta, J_history
