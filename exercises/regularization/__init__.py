"""Polynomial features, and the penalty that keeps them from overfitting."""
