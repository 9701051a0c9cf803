"""For instructors who write a course: making one, proving it fair, and shipping it."""
