import numpy as np
from costFunction import costFunction
from scipy.optimize import minimize


def oneVsAll(X, y, num_labels, lambda_):
    """A row of regularised weights for each of the classes 1..num_labels."""
    m, n = X.shape
    X = np.column_stack([np.ones(m), X])

    def cost(theta, targets):
        J, grad = costFunction(theta, X, targets)
        rest = np.append(0, theta[1:])
        return J + lambda_ / (2 * m) * (rest @ rest), grad + lambda_ / m * rest

    all_theta = np.zeros((num_labels, n + 1))
    for k in range(num_labels):
        targets = (y == k + 1).astype(int)
        all_theta[k] = minimize(cost, np.zeros(n + 1), (targets,), "L-BFGS-B", jac=True).x
    return all_theta
