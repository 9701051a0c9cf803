"""Whose grade moved between two runs, and why."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from grader.course.policy import Standing
from grader.course.records import PartRecord, Record
from grader.reports.text import points


class Stamp(Struct, frozen=True):
    """Digests of all that decides a raw result. It is reused only while all three hold."""

    upload: str
    fingerprint: str
    seed: str


class Marked(Struct, frozen=True):
    record: Record
    stamp: Stamp | None = None
    """None where no code was run."""


class Change(Struct, frozen=True):
    student: str
    name: str
    before: str
    after: str
    why: str


_CAUSES = {
    "upload": "The files changed.",
    "fingerprint": "The rubric, the exercise or the grader changed.",
    "seed": "The seed changed.",
}


def changes(earlier: Mapping[str, Marked], now: Mapping[str, Marked]) -> list[Change]:
    """A change for each student of the earlier run whose final grade is no longer the same."""
    found = []
    for student, old in earlier.items():
        new = now.get(student)
        before, after = _shown(old.record), _shown(new.record) if new else "no row"
        if before != after:
            why = " ".join(_why(old, new)) if new else "No longer in the class."
            found.append(Change(student, old.record.name, before, after, why))
    return found


def _shown(record: Record) -> str:
    grade = record.grade
    if grade.score is None:
        return grade.standing.value
    return f"{points(grade.score)} of {points(grade.max_score)}"


def _why(old: Marked, new: Marked) -> Iterator[str]:
    before, after = old.record.grade, new.record.grade
    by_hand = (Standing.EXCUSED, Standing.OVERRIDDEN)
    reason = f": {new.record.reason.rstrip('.')}." if new.record.reason else "."
    if after.standing in by_hand:
        yield after.standing.value.capitalize() + reason
    elif before.standing in by_hand:
        yield f"No longer {before.standing.value}."
    elif before.score is None or after.score is None:
        yield f"Was {before.standing.value}, and is now {after.standing.value}."
    else:
        moved = list(_moved_parts(old.record, new.record))
        if moved:
            causes = [
                cause
                for field, cause in _CAUSES.items()
                if getattr(old.stamp, field, None) != getattr(new.stamp, field, None)
            ]
            yield from causes or ["The code was run again."]
            yield from moved
        if before.late_percent != after.late_percent:
            yield (
                f"The late penalty went from {points(before.late_percent)}% "
                f"to {points(after.late_percent)}%{reason}"
            )
        elif not moved:
            yield "The late policy changed."


def _moved_parts(old: Record, new: Record) -> Iterator[str]:
    before, after = ({part.name: _part(part) for part in record.parts} for record in (old, new))
    for name in before | after:
        if before.get(name) != after.get(name):
            yield f"{name}: {before.get(name, 'absent')} to {after.get(name, 'absent')}."


def _part(part: PartRecord) -> str:
    status = part.status.value.replace("_", " ")
    return f"{points(part.score)}/{points(part.max_score)} ({status})"
