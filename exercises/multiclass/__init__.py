"""One-vs-all classification."""
