"""Rubric, cases, runner, judge, Result: the one path that every interface takes."""

from grader.engine.grader import Grader, refused_result

__all__ = ["Grader", "refused_result"]
