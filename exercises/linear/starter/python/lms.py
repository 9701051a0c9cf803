import numpy as np


def lms(X, y, theta, alpha, num_epochs):
    """Run the LMS rule for num_epochs passes. Returns the final theta.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    """
    # Your code goes here.

    return theta
