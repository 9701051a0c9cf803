import numpy as np
from costFunctionReg import costFunctionReg


def gradientDescentReg(X, y, theta, alpha, lambda_, num_iters):
    """Take num_iters steps down the regularised logistic cost, from theta."""
    J_history = np.zeros(num_iters)
    _, grad = costFunctionReg(theta, X, y, lambda_)
    for i in range(num_iters):
        theta = theta - alpha * grad
        J_history[i], grad = costFunctionReg(theta, X, y, lambda_)
    return theta, J_history
