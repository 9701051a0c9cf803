"""One student's line in the class's books, and `grades.csv`."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct

from grader.course.policy import Adjustment, Grade, Standing, Timing, final_grade
from grader.course.tables import as_text, to_csv
from grader.reports.text import points, printable
from grader.result import PartResult, Result, Status
from grader.rubric.model import Exercise

_EXCERPT = 240


class PartRecord(Struct, frozen=True, kw_only=True, gc=False):
    """What the class's reports need of a PartResult."""

    name: str
    status: Status
    score: float | None
    max_score: float
    mistake: str | None
    excerpt: str
    """The start of the mistake's hint, or else of the message."""
    output_digest: str | None
    tolerance_ratio: float | None


class Record(Struct, frozen=True, kw_only=True):
    """Small enough to hold one for every student. Make it with `make_record`."""

    student: str
    name: str
    grade: Grade
    raw_score: float | None
    parts: tuple[PartRecord, ...]
    submitted: datetime | None
    reason: str
    """The instructor's reason for an adjustment."""
    concerns: tuple[str, ...]
    """Why the instructor should take a look."""
    link: str
    """Where the class report sends a click on this student, as a URL."""


def make_record(
    exercise: Exercise,
    student: str,
    result: Result | None,
    *,
    name: str = "",
    timing: Timing | None = None,
    adjustment: Adjustment | None = None,
    concerns: Sequence[str] = (),
    link: str = "",
) -> Record:
    """Apply the policy to a result, or to None where nothing was handed in."""
    grade = final_grade(exercise, result, timing, adjustment)
    found = [*concerns, *_concerns(result, grade), grade.doubt]
    return Record(
        student=student,
        name=name,
        grade=grade,
        raw_score=result.score if result else None,
        parts=tuple(_part_record(part) for part in result.parts) if result else (),
        submitted=timing.submitted if timing else None,
        reason=adjustment.reason if adjustment else "",
        concerns=tuple(dict.fromkeys(filter(None, found))),
        link=link,
    )


def grades_csv(exercise: Exercise, records: Iterable[Record]) -> bytes:
    """A row for each record. `score` is the final grade, and is blank where there is none."""
    header = ["student", "name", "score", "max_score", "status", "raw_score", "late_percent"]
    header += ["submitted", *exercise.parts, "reason", "notes"]
    return for_spreadsheet([header, *(_row(exercise, record) for record in records)])


def for_spreadsheet(rows: Iterable[Sequence[str]], bom: bool | None = None) -> bytes:
    """CSV in which no cell is a formula or holds a control character."""
    text = to_csv([as_text(printable(cell)) for cell in row] for row in rows)
    # Excel needs the byte-order mark to show accents. Plain ASCII goes without.
    return text.encode("utf-8-sig" if bom or (bom is None and not text.isascii()) else "utf-8")


def why_not_graded(result: Result) -> str:
    messages = (part.message for part in result.parts if part.status is Status.NOT_GRADED)
    return result.problem or " ".join(dict.fromkeys(messages))


def number_cell(value: float | None) -> str:
    return "" if value is None else points(value)


def time_cell(moment: datetime | None) -> str:
    return moment.isoformat(" ", "minutes") if moment else ""


def _row(exercise: Exercise, record: Record) -> list[str]:
    scores = {part.name: part.score for part in record.parts}
    return [
        record.student,
        record.name,
        number_cell(record.grade.score),
        number_cell(record.grade.max_score),
        record.grade.standing.value,
        number_cell(record.raw_score),
        number_cell(record.grade.late_percent),
        time_cell(record.submitted),
        *(number_cell(scores.get(name)) for name in exercise.parts),
        record.reason,
        " ".join(record.concerns),
    ]


def _part_record(part: PartResult) -> PartRecord:
    text = part.hint if part.mistake else part.message
    return PartRecord(
        name=part.name,
        status=part.status,
        score=part.score,
        max_score=part.max_score,
        mistake=part.mistake,
        excerpt=text if len(text) <= _EXCERPT else text[:_EXCERPT] + "…",
        output_digest=part.output_digest,
        tolerance_ratio=part.tolerance_ratio,
    )


def _concerns(result: Result | None, grade: Grade) -> list[str]:
    # An excusal or an override means that the instructor has had their look.
    if result is None or grade.standing in (Standing.EXCUSED, Standing.OVERRIDDEN):
        return []
    if result.problem or not result.graded:
        return [why_not_graded(result), *result.flags]
    found = []
    if slow := [part.name for part in result.parts if part.status is Status.TIMEOUT]:
        found.append(f"Ran out of time in {', '.join(slow)}.")
    if all(part.status is Status.MISSING for part in result.parts):
        found.append("None of the exercise's functions was found.")
    return [*found, *result.flags]
