"""What `grader submit` needs. None of it imports Django."""
