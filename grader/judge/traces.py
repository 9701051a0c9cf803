"""Traces that a loop, a number type or an optimiser leaves in an output of the right shape."""

import numpy as np

from grader.judge.compare import judged_pair, within
from grader.judge.faults import Finding
from grader.judge.outcome import Outcome
from grader.rubric.key import Array
from grader.rubric.model import Output

_NEAR = 0.2
_FAR = 1.0
"""How far an objective is above its minimum, as a share of that minimum."""


def detect_trace(outcome: Outcome, index: int) -> Finding | None:
    output = outcome.part.outputs[index]
    # A range taken from the wrong size is too short on some cases, and an error on others.
    rows = [row for row in outcome.scored if not row.observation.fault]
    if not all(row.comparisons[index].well_formed for row in (outcome.failed[0], *rows)):
        return None
    pairs = [(row.comparisons[index].numbers, row.case.expected[index]) for row in rows]
    if sum(row.comparisons[index].kind != "right" for row in rows) < 2:
        return None
    name = output.name
    whole = all((got % 1 == 0).all() for got, _ in pairs)
    if output.labels and not whole:
        hint = f"{name} holds fractions, so some scores are never turned into labels."
        return Finding("not-labels", hint)
    if whole and sum((expected % 1).any() for _, expected in pairs) > 1:
        hint = (
            f"{name} holds only whole numbers. Look for an array of integers, which drops "
            "fractions, or for a rounding, a comparison or a whole-number division."
        )
        return Finding("whole-numbers", hint)
    if not output.labels and any(
        all(np.allclose(got, expected.round(digits), 1e-12, 0) for got, expected in pairs)
        for digits in range(1, 8)
    ):
        return Finding("rounded", f"{name} is right, but rounded. Return it with all its digits.")
    if not all(expected.ndim for _, expected in pairs):
        return None
    if (
        all(within(got, expected.cumsum(axis=0), output).all() for got, expected in pairs)
        and not output.labels
    ):
        hint = (
            f"Each entry of {name} has all those before it added in. A running total is not set "
            "back to zero."
        )
        return Finding("total-not-reset", hint)
    if all(got.ndim == 2 and len(got) > 1 and np.allclose(got, got[0]) for got, _ in pairs):
        hint = f"Every row of {name} is the same. Check that each is worked out from its own index."
        return Finding("rows-alike", hint)
    return _unfilled(output, pairs) or _leading_columns(output, pairs)


def _leading_columns(output: Output, pairs: list[tuple[Array, Array]]) -> Finding | None:
    """In a wide table whose columns are the same on every case, where the trouble starts."""
    if len({got.shape[1:] for got, _ in pairs}) > 1 or pairs[0][0].ndim != 2:
        return None
    right = np.all([within(got, want, output).all(axis=0) for got, want in pairs], axis=0)
    count = int(right.argmin())
    if not count or (~right).sum() < 2:
        return None
    start = "column" if count == 1 else f"{count} columns"
    hint = (
        f"{output.name} is right in its first {start}, and wrong in the next. Work out by hand "
        "what your code puts there."
    )
    return Finding("first-wrong-column", hint)


def _unfilled(output: Output, pairs: list[tuple[Array, Array]]) -> Finding | None:
    """Right from one end up to some place, and zero from there on."""
    for start, end, step in (("first", "last", 1), ("last", "first", -1)):
        if not all(_stops(got[::step], expected[::step], output) for got, expected in pairs):
            continue
        if all(not got[::step][1:].any() for got, _ in pairs):
            where = "a return inside the loop" if step == 1 else "a line that is after the loop"
            hint = (
                f"Only the {start} entry of {output.name} is filled in. Look for {where}, or an "
                "index that does not change."
            )
        elif all(within(g[::step][:-1], e[::step][:-1], output).all() for g, e in pairs):
            hint = (
                f"The {end} entry of {output.name} is left at 0, and the rest are right. Check "
                "the ends of the loop's range."
            )
        else:
            hint = (
                f"The {start} entries of {output.name} are right, and the rest are left at 0. "
                "Check which size the loop's range comes from."
            )
        return Finding("partly-filled", hint)
    return None


def _stops(got: Array, expected: Array, output: Output) -> bool:
    """Whether there are only zeros from the first wrong entry on."""
    right = within(got, expected, output).reshape(len(got), -1).all(axis=1)
    return bool(right.all()) or not got[right.argmin() :].any()


def detect_distance(outcome: Outcome, index: int) -> Finding | None:
    """How far an output that should minimise something is from doing so."""
    name, excesses = outcome.part.outputs[index].name, []
    for row in outcome.scored:
        judged_by, comparison = row.case.properties.get(name), row.comparisons[index]
        if not (judged_by and judged_by.objective and comparison.well_formed):
            return None
        got, lowest = judged_pair(comparison.numbers, row.case.expected[index], judged_by)
        with np.errstate(all="ignore"):
            excesses.append(np.max((got - lowest) / abs(lowest)))
        what = judged_by.name
    if max(excesses) < _NEAR:
        hint = (
            f"{name} comes near the lowest {what}, but does not reach it. Either the search stops "
            "too early, or what it minimises is slightly different."
        )
        return Finding("near-the-minimum", hint)
    if min(excesses) > _FAR:
        hint = (
            f"{name} is nowhere near the lowest {what}. Check the sign of what is minimised, the "
            "data that it is given, and that the steps do not overshoot."
        )
        return Finding("far-from-the-minimum", hint)
    return None
