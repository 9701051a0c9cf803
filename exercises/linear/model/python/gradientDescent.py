import numpy as np
from computeCost import computeCost


def gradientDescent(X, y, theta, alpha, num_iters):
    """Take num_iters steps down the squared-error cost, from theta."""
    J_history = np.zeros(num_iters)
    for i in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        J_history[i] = computeCost(X, y, theta)
    return theta, J_history
