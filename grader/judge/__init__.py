"""Comparing, scoring and diagnosing. Pure functions of the answer key and what was observed."""
