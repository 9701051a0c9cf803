"""From a raw score to the final grade: lateness, extensions, excusals, overrides. Pure."""

import math
from datetime import datetime, timedelta
from decimal import ROUND_DOWN, Decimal
from enum import StrEnum

from msgspec import Struct

from grader.reports.text import points
from grader.result import Result
from grader.rubric.deadline import LatePolicy
from grader.rubric.model import Exercise

NO_TIME = "No time of submission is known, so no late penalty."
_HOUR = 60
_DAY = 24 * _HOUR


class Timing(Struct, frozen=True, kw_only=True):
    """What is known of when work was handed in."""

    submitted: datetime | None = None
    """A time with no zone is read in the deadline's."""
    flagged_late: bool | None = None
    """The LMS's own verdict, where it gives one. Used only where there is no time."""


class Adjustment(Struct, frozen=True, kw_only=True):
    """An instructor's decisions on one student. Excusal beats override, which beats lateness."""

    extension: datetime | timedelta | None = None
    """The student's own deadline, or how much is added to the class's."""
    excused: bool = False
    override: float | None = None
    reason: str = ""
    """For the instructor's reports. The student is never shown it."""


class Standing(StrEnum):
    GRADED = "graded"
    OVERRIDDEN = "overridden"
    EXCUSED = "excused"
    NOT_GRADED = "not graded"
    NO_SUBMISSION = "no submission"


class Grade(Struct, frozen=True, kw_only=True):
    standing: Standing
    score: float | None
    """The final grade. None unless graded or overridden."""
    max_score: float
    late_percent: float = 0
    remarks: tuple[str, ...] = ()
    """For the student: how the final grade follows from the raw score."""
    doubt: str = ""
    """For the instructor: what the policy could not settle."""


def final_grade(
    exercise: Exercise,
    result: Result | None,
    timing: Timing | None = None,
    adjustment: Adjustment | None = None,
) -> Grade:
    """The grade under `exercise.due` and `exercise.late`. No result means no submission."""
    timing, adjustment = timing or Timing(), adjustment or Adjustment()
    maximum = exercise.max_score
    if adjustment.excused:
        remark = "You are excused from this exercise."
        return Grade(standing=Standing.EXCUSED, score=None, max_score=maximum, remarks=(remark,))
    if (score := adjustment.override) is not None:
        remark = f"Your instructor set the final grade to {points(score)} / {points(maximum)}."
        return Grade(
            standing=Standing.OVERRIDDEN, score=score, max_score=maximum, remarks=(remark,)
        )
    if result is None or result.score is None:
        standing = Standing.NOT_GRADED if result else Standing.NO_SUBMISSION
        return Grade(standing=standing, score=None, max_score=maximum)

    policy = exercise.late or LatePolicy()
    percent, lateness, doubt = _penalty(exercise, timing, adjustment)
    base = result.score if policy.taken_from == "score" else result.max_score
    # Rounding the deduction down favours the student.
    taken = (_exact(base) * _exact(percent) / 100).quantize(Decimal("0.01"), ROUND_DOWN)
    score = 0.0 if percent == 100 else max(float(_exact(result.score) - taken), 0.0)
    remarks = [lateness + "."] if lateness else []
    if percent:
        remarks = [
            f"{lateness}, which costs {points(percent)}% of the {policy.taken_from}.",
            f"Final grade: {points(score)} / {points(result.max_score)}.",
        ]
    return Grade(
        standing=Standing.GRADED,
        score=score,
        max_score=result.max_score,
        late_percent=percent,
        remarks=tuple(remarks),
        doubt=doubt,
    )


def deadline(due: datetime | None, extension: datetime | timedelta | None) -> datetime | None:
    """One student's deadline. An extension never brings it forward."""
    if due is None or extension is None:
        return due
    return max(due, due + extension if isinstance(extension, timedelta) else extension)


def minutes_late(submitted: datetime, due: datetime) -> int:
    """Whole minutes of real time, so a change of the clocks neither adds nor hides an hour."""
    if submitted.tzinfo is None:
        submitted = submitted.replace(tzinfo=due.tzinfo)
    return max(0, int((submitted.timestamp() - due.timestamp()) // 60))


def late_percent(policy: LatePolicy, minutes: int) -> float:
    if minutes <= policy.grace_minutes:
        return 0
    if policy.zero_after_days is not None and minutes > policy.zero_after_days * _DAY:
        return 100
    total = (
        _exact(policy.percent)
        + _exact(policy.percent_per_day) * math.ceil(minutes / _DAY)
        + _exact(policy.percent_per_hour) * math.ceil(minutes / _HOUR)
    )
    return min(float(total), policy.max_percent)


def _penalty(exercise: Exercise, timing: Timing, adjustment: Adjustment) -> tuple[float, str, str]:
    """The percentage taken off, the lateness in words, and any doubt."""
    policy, due = exercise.late, deadline(exercise.due, adjustment.extension)
    if timing.submitted and due:
        minutes = minutes_late(timing.submitted, due)
        percent = late_percent(policy, minutes) if policy else 0
        is_void = percent and adjustment.extension and due == exercise.due
        doubt = "The extension ends before the deadline, so it has no effect." if is_void else ""
        return percent, f"Handed in {_in_words(minutes)} late" if minutes else "", doubt
    if policy is None:
        return 0, "", ""
    if not timing.flagged_late:
        unknown = due and timing.flagged_late is None
        return 0, "", NO_TIME if unknown else ""
    if adjustment.extension is not None:
        return 0, "", "Marked late with no time, and has an extension, so no late penalty."
    if policy.percent_if_flagged is None:
        return 0, "", "Marked late with no time, so no late penalty."
    return policy.percent_if_flagged, "Handed in late", ""


def _in_words(minutes: int) -> str:
    counts = {"day": minutes // _DAY, "hour": minutes % _DAY // _HOUR, "minute": minutes % _HOUR}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)


def _exact(value: float) -> Decimal:
    return Decimal(str(value))
