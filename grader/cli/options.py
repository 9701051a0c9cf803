"""Options that several commands share."""

import argparse
from pathlib import Path


def add_rubric(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rubric",
        type=Path,
        metavar="FILE",
        help="the course (default: the nearest rubric.yaml, or else the built-in course)",
    )


def add_exercise(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--exercise", metavar="E", help="the exercise (default: the first)")
