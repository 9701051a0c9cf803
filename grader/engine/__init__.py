"""Rubric, cases, runner, judge, Result: the one path that every interface takes."""

from grader.engine.grader import Grader, check, refused_result

__all__ = ["Grader", "check", "refused_result"]
