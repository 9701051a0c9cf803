from sigmoid import sigmoid


def gradientAscent(X, y, theta, alpha, num_iters):
    """Take num_iters steps up the log-likelihood, from theta."""
    for _ in range(num_iters):
        theta = theta + alpha * X.T @ (y - sigmoid(X @ theta))
    return theta
