"""Recognising one of an exercise's known mistakes by its outputs."""

import numpy as np

from grader.author import ANY
from grader.judge.compare import align, allowance, compare, within
from grader.judge.faults import Finding
from grader.judge.outcome import Outcome, Row
from grader.rubric.key import Array, MistakeKey, Property
from grader.rubric.model import Output, Part

# Enough to tell one direction from another, while allowing a few more steps of descent.
_FACTOR_RTOL = 1e-4


def find_mistake(outcome: Outcome) -> Finding | None:
    """The first mistake that the student matches on every case that earns points."""
    for mistake in outcome.draw.mistakes():
        pairs = [
            pair for pair in zip(outcome.rows, mistake.outputs, strict=True) if pair[0].case.weight
        ]
        if not all(_matches(outcome.part, mistake, *pair) for pair in pairs):
            continue
        # Code can fail everywhere for any number of reasons, so that alone shows nothing.
        # Nor do arbitrary numbers, unless their shape is wrong.
        is_telling = any(
            (wrong != ANY).any() or align(wrong, right) is None
            for row, outputs in pairs
            for wrong, right in zip(outputs or (), row.case.expected, strict=False)
        )
        if is_telling:
            return Finding(mistake.id, mistake.hint)
    return None


def _matches(part: Part, mistake: MistakeKey, row: Row, outputs: tuple[Array, ...] | None) -> bool:
    fault = row.observation.fault
    if outputs is None or fault:
        return outputs is None and fault is not None and fault.kind == "error"
    values = row.observation.values
    return len(values) >= len(outputs) and all(
        _equal(
            got, wrong, right, output, row.case.properties.get(output.name), mistake.up_to_factor
        )
        for got, wrong, right, output in zip(
            values, outputs, row.case.expected, part.outputs, strict=False
        )
    )


def _equal(
    value: Array | str,
    wrong: Array,
    right: Array,
    output: Output,
    judged_by: Property | None,
    up_to_factor: bool,
) -> bool:
    got = None if isinstance(value, str) else align(value, wrong)
    if got is None:
        return False
    if got.size and not (judged_by or up_to_factor or output.labels):
        # Nearly every mistake is ruled out by its first number, in a tenth of the time.
        first = wrong.item(0)
        if first != ANY and abs(got.item(0) - first) > allowance(np.asarray(first), output):
            return False
    with np.errstate(all="ignore"):
        undefined = ~np.isfinite(wrong)
        known = (wrong != ANY) & ~undefined
        if np.isfinite(got[undefined]).any():
            return False
        if up_to_factor:
            factor = (got[known] @ wrong[known]) / (wrong[known] @ wrong[known])
            error = np.linalg.norm(got[known] - factor * wrong[known])
            return bool(factor.real > 0 and error <= _FACTOR_RTOL * np.linalg.norm(got[known]))
        if judged_by and (shaped := align(np.where(known, got - wrong, 0), right)) is not None:
            # As close to the mistake as a right answer must be to the solution.
            return compare(right + shaped, right, output, judged_by).kind == "right"
        close = within(got, wrong, output)
        if output.labels:
            # A mistake may return something other than labels, which rounding then touches.
            close = close | np.isclose(got, wrong)
        return bool(close[known].all())
