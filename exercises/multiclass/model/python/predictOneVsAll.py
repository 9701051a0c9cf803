import numpy as np


def predictOneVsAll(all_theta, X):
    """The most likely class, from 1 to K, of each row of X."""
    scores = np.column_stack([np.ones(len(X)), X]) @ all_theta.T
    return scores.argmax(axis=1) + 1
