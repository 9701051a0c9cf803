from sigmoid import sigmoid


def predict(theta, X):
    """1 where h is at least 0.5, and 0 elsewhere."""
    return (sigmoid(X @ theta) >= 0.5).astype(int)
