"""`grader new`: make a small course to build on."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder for the course")


def run(args: argparse.Namespace) -> int:
    from grader.authoring.new import new_course

    print("Wrote", *(f"  {path}" for path in new_course(args.folder)), sep="\n")
    print(
        "\nA part is a function in exercise.py, its cases, and a few lines of rubric.yaml.\n"
        f"Add yours, then run `grader verify` in {args.folder}."
    )
    return 0
