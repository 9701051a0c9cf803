def featureNormalize(X):
    """Give each column of X a mean of 0 and a standard deviation of 1."""
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma
