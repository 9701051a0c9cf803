"""Options and exit codes that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.result import Result


def add_path(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=_existing,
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


def add_jobs(parser: argparse.ArgumentParser, default: str = "one for each core") -> None:
    parser.add_argument(
        "--jobs", type=count, metavar="N", help=f"how many to grade at once (default: {default})"
    )


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number, at least 1, not {text}")
    return int(text)


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise GraderError(f"There is no file or folder {text}.")
    return Path(text)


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


def exit_code(result: "Result") -> int:
    if not result.graded:
        return 2
    return 0 if result.full_marks else 1
