import numpy as np


def perceptron(X, y, theta, alpha, num_epochs):
    """Run the perceptron rule for num_epochs passes. Returns the final theta.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    # Your code goes here.

    return theta
