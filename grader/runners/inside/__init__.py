"""Programs that run in other processes than the grader's. None may import the rest of it."""
