"""Logistic regression, from the sigmoid to one-vs-all."""
