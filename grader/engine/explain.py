"""Feedback on a failed part."""

import math
from collections.abc import Callable, Sequence

from grader.judge.catalogue import find_mistake
from grader.judge.causes import WEAK_CAUSES, find_cause
from grader.judge.describe import describe_call, describe_mismatch, named_inputs
from grader.judge.detectors import detect
from grader.judge.faults import Finding, describe_fault, placed
from grader.judge.gradient import plan_gradient_check
from grader.judge.outcome import Outcome
from grader.program import Observation
from grader.result import PartResult
from grader.rubric.key import Input

_MAX_SOURCE_LINE = 200


def explain(
    result: PartResult,
    practice: Outcome,
    failed_helpers: Sequence[str],
    locate: Callable[[str, int], tuple[str, str]],
    run_more: Callable[[list[tuple[Input, ...]]], list[Observation]],
) -> None:
    """Fill in the call, what went wrong, where, and the one hint, from the practice draw."""
    part = practice.part
    stopped = (
        row
        for row in practice.failed
        if row.observation.fault and row.observation.fault.kind == "timeout"
    )
    row = next(stopped, practice.failed[0])
    result.call = describe_call(part, row.case, result.language)
    cause = None
    if row.observation.fault:
        fault = placed(row.observation.fault)
        result.message = describe_fault(fault, part)
        result.place, line = locate(fault.file, fault.line)
        result.source_line = line[:_MAX_SOURCE_LINE]
        cause = find_cause(fault, result.source_line, named_inputs(part, row.case))
    else:
        first_index = int(result.language == "octave")
        result.message = " ".join(
            describe_mismatch(comparison, output, row.case, expected, first_index)
            for comparison, output, expected in zip(
                row.comparisons, part.outputs, row.case.expected, strict=True
            )
            if comparison.kind != "right"
        )
        result.output_digest = practice.digest()
        ratio = practice.worst_ratio()
        result.tolerance_ratio = float(f"{ratio:.3g}") if ratio and math.isfinite(ratio) else None

    if failed_helpers and not (cause and cause.id == "syntax-error"):
        # Any other hint might blame this part for the helper's mistake.
        result.hint = (
            f"It relies on {' and '.join(failed_helpers)}. Get that right first, then check "
            "this part again."
        )
    elif finding := _diagnose(practice, cause, run_more):
        result.mistake, result.hint = finding.id, finding.hint


def explain_graded_only(result: PartResult, graded: Outcome) -> bool:
    """Say what a graded draw may reveal: case titles, and our own words for a limit.

    True if it is the numbers that differ from practice, rather than a limit.
    """
    stop = next((each for each in graded.faults if each.kind not in ("error", "skipped")), None)
    titles = "; ".join(row.case.title for row in graded.failed)
    result.message = (
        describe_fault(stop, graded.part)
        if stop
        else f"It passes the practice cases, but with other numbers it fails on: {titles}."
    )
    return stop is None


def _diagnose(
    practice: Outcome,
    cause: Finding | None,
    run_more: Callable[[list[tuple[Input, ...]]], list[Observation]],
) -> Finding | None:
    if any(fault.kind != "error" for fault in practice.faults):
        return cause
    if cause and cause.id not in WEAK_CAUSES:
        return cause
    if finding := find_mistake(practice) or detect(practice) or cause:
        return finding
    check = plan_gradient_check(practice)
    return check.finding(run_more(check.inputs)) if check else None
