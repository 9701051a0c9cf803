def lms(X, y, theta, alpha, num_epochs):
    """Run the LMS rule for num_epochs passes."""
    for _ in range(num_epochs):
        for x, target in zip(X, y, strict=True):
            theta = theta + alpha * (target - x @ theta) * x
    return theta
