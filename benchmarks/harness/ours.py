"""The grader's side of the comparison. Every submission must earn full marks."""

import json
from collections.abc import Sequence
from pathlib import Path

from grader.engine import Grader
from grader.result import Result

from .submissions import COURSE, EXERCISE, new_folder
from .timing import GRADER, Unexpected, run, timed

SEED = 1


def grade_class(students: Sequence[Path], jobs: int) -> float:
    """Seconds for all of `grader grade`, from start-up to the last report."""
    source = students[0].parent
    secret = json.dumps({"exercise": EXERCISE.name, "seed": SEED})
    out = new_folder(source.parent, {"private/seed.json": secret})
    seconds, _ = run(*GRADER, "grade", source, "--out", out, "--jobs", jobs, cwd=source.parent)
    results = [Result.from_json(file.read_bytes()) for file in out.glob("results/*.json")]
    _require_full_marks(results, len(students))
    return seconds


def warm_engine(students: Sequence[Path]) -> float:
    """Seconds for each `Grader.grade`, once the first student has warmed it."""
    first, *rest = students
    with Grader(COURSE) as grader:
        grader.grade(first, EXERCISE.name, seed=SEED)
        seconds, results = timed(lambda: [grader.grade(s, EXERCISE.name, seed=SEED) for s in rest])
    _require_full_marks(results, len(rest))
    return seconds / len(rest)


def cold_check(student: Path) -> float:
    return run(*GRADER, "check", cwd=student).seconds


def _require_full_marks(results: Sequence[Result], count: int) -> None:
    earned = sum(result.full_marks for result in results)
    if earned != count:
        raise Unexpected(f"Only {earned} of {count} right submissions earned full marks.")
