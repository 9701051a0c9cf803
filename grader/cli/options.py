"""Options that several commands share."""

import argparse
from pathlib import Path


def add_path(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="PATH",
        help="a folder, file, zip or notebook (default: the current folder)",
    )


def add_rubric(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rubric",
        type=Path,
        metavar="FILE",
        help="the course (default: the nearest rubric.yaml, or else the built-in course)",
    )


def add_exercise(parser: argparse.ArgumentParser, default: str = "the first") -> None:
    parser.add_argument("--exercise", metavar="E", help=f"the exercise (default: {default})")


def rubric_for(chosen: Path | None) -> Path | None:
    """`--rubric`, else the nearest at or above the current folder; None for the built-in course.

    A rubric brings code that runs unconfined, so none is looked for from a path that the user
    names: that may be a stranger's upload, even when it lies inside the user's own course.
    """
    from grader.rubric import find_rubric

    return chosen or find_rubric(Path.cwd())


def exercise_for(path: Path, chosen: str | None) -> str | None:
    """`--exercise`, else the one that `grader start` recorded there; None for the first."""
    from grader.engine.start import marked_exercise

    return chosen or marked_exercise(path)
