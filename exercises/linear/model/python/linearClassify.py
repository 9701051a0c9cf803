from normalEqn import normalEqn


def linearClassify(X, y, X_new):
    """Fit a line to the labels y, and use it to label each row of X_new 0 or 1."""
    return (X_new @ normalEqn(X, y) >= 0.5).astype(int)
