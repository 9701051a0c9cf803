import numpy as np


def featureNormalize(X):
    """Give each column of X a mean of 0 and a standard deviation of 1.

    X and X_norm are (m, n), without a ones column.
    mu and sigma are (n,): each column's mean and standard deviation.
    """
    X_norm = np.zeros(X.shape)
    mu = np.zeros(X.shape[1])
    sigma = np.zeros(X.shape[1])

    # Your code goes here.

    return X_norm, mu, sigma
