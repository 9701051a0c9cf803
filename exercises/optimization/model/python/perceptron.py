def perceptron(X, y, theta, alpha, num_epochs):
    """Run the perceptron rule for num_epochs passes."""
    for _ in range(num_epochs):
        for x, target in zip(X, y, strict=True):
            theta = theta + alpha * (target - int(x @ theta >= 0)) * x
    return theta
