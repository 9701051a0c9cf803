"""Ways to find the weights of a logistic model."""
