# mypy: allow-untyped-decorators
"""A check for each part. check50 gives every check a process, so this beats one for each case."""

import sys
from pathlib import Path

import check50
import check50.py

sys.path.append(str(Path(__file__).parent))
import cases


def require_right(part: str) -> None:
    sys.path.append(str(Path.cwd()))  # The student's files import each other.
    cases.require_right(part, getattr(check50.py.import_(f"{part}.py"), part))


@check50.check()
def sigmoid() -> None:
    """sigmoid is right"""
    require_right("sigmoid")


@check50.check()
def cost_function() -> None:
    """costFunction is right"""
    require_right("costFunction")


@check50.check()
def predict() -> None:
    """predict is right"""
    require_right("predict")


@check50.check()
def one_vs_all() -> None:
    """oneVsAll is right"""
    require_right("oneVsAll")
