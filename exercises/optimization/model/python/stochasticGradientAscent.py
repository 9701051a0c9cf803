from sigmoid import sigmoid


def stochasticGradientAscent(X, y, theta, alpha, num_epochs):
    """Climb the log-likelihood one example at a time."""
    for _ in range(num_epochs):
        for x, target in zip(X, y, strict=True):
            theta = theta + alpha * (target - sigmoid(x @ theta)) * x
    return theta
