"""What an output's shape or arrangement shows, when it is not simply a wrong number."""

import numpy as np

from grader.judge.compare import compare
from grader.judge.faults import Finding
from grader.judge.outcome import Outcome, Row
from grader.rubric.key import Array


def detect_arrangement(outcome: Outcome, index: int) -> Finding | None:
    """`index` is the first output that is wrong."""
    rows = [row for row in outcome.failed if row.comparisons[index].kind != "right"]
    name, kinds = outcome.part.outputs[index].name, {row.comparisons[index].kind for row in rows}
    if any(row.observation.fault for row in rows):
        return None
    if kinds == {"absent"} or (
        all(
            str(row.comparisons[index].got)[:5] == "None"
            for row in rows
            if row.comparisons[index].kind == "text"
        )
        and kinds == {"text"}
    ):
        return Finding(
            "not-returned", f"{name} does not come back. Check what the function returns."
        )
    if kinds == {"complex"}:
        return Finding("complex-value", "A logarithm, root or power is taken of a negative number.")
    if kinds == {"shape"}:
        hints = {
            _shape_hint(r.comparisons[index].numbers.squeeze(), r.case.expected[index].squeeze())
            for r in rows
        }
        hints.discard(None)
        return Finding("wrong-shape", f"{name} {hints.pop()}") if len(hints) == 1 else None
    if kinds != {"values"} or len(rows) < 2:
        return None
    if not any(
        row.comparisons[index].numbers.any()
        for row in outcome.scored
        if row.comparisons[index].well_formed
    ):
        return Finding(
            "left-at-zero", f"{name} is zero in every case. Check that your result is stored in it."
        )
    for position, given in enumerate(outcome.part.inputs):
        if all(_same(row.comparisons[index].numbers, row.case.inputs[position]) for row in rows):
            hint = (
                f"{name} comes back equal to the input {given}. Check that your result is "
                "stored in it."
            )
            return Finding("input-unchanged", hint)
    return _reordered(outcome, index, rows)


def _same(got: Array, given: object) -> bool:
    return isinstance(given, np.ndarray) and np.array_equal(got.ravel(), given.ravel())


def _shape_hint(got: Array, expected: Array) -> str | None:
    if expected.ndim < 2 and got.ndim == 2 and (not expected.ndim or expected.size in got.shape):
        return (
            "has grown into a matrix. That happens when a row is combined with a column "
            "element by element, or when a sum or product is left out."
        )
    if expected.ndim == 0 and got.ndim == 1:
        return "holds several numbers where it should be one. They still need to be combined."
    if expected.ndim and not got.ndim:
        return (
            "has shrunk to one number. Look for a sum, mean or maximum over everything, or a "
            "loop that overwrites it."
        )
    if expected.ndim == 2 and got.ndim == 1:
        return (
            "is a vector where a matrix is needed. Look for a flattening, or a loop that "
            "overwrites it."
        )
    if got.ndim == expected.ndim:
        words = ("row", "column") if got.ndim == 2 else ("element",)
        gaps = [
            (word, a - b)
            for word, a, b in zip(words, got.shape, expected.shape, strict=False)
            if a != b
        ]
        if len(gaps) == 1 and abs(gaps[0][1]) == 1:
            return (
                f"has one {gaps[0][0]} too {'many' if gaps[0][1] > 0 else 'few'}. Check its "
                "first and last, and the ends of each range."
            )
        if got.ndim == 1:
            return (
                "has the wrong length. Check which dimension you sum, loop or take a maximum over."
            )
    return None


def _reordered(outcome: Outcome, index: int, rows: list[Row]) -> Finding | None:
    output = outcome.part.outputs[index]
    if output.labels:
        return None
    lines = ("rows", "columns") if rows[0].case.expected[index].ndim == 2 else ("elements",)
    for axis, word in enumerate(lines):
        if all(_right_in_some_order(outcome, row, index, axis) for row in rows):
            hint = (
                f"The {word} of {output.name} are right, but in another order. Check where each "
                "one is put."
            )
            return Finding("wrong-order", hint)
    return None


def _right_in_some_order(outcome: Outcome, row: Row, index: int, axis: int) -> bool:
    got, expected = row.comparisons[index].numbers, row.case.expected[index]
    if got.ndim <= axis or got.size > 10_000 or got.shape[axis] > 200:
        return False
    mine, theirs = (
        np.moveaxis(each, axis, 0).reshape(each.shape[axis], -1) for each in (got, expected)
    )
    with np.errstate(all="ignore"):
        nearest = abs(theirs[:, None] - mine[None]).sum(axis=2).argmin(axis=1)
    output = outcome.part.outputs[index]
    mended = compare(
        got.take(nearest, axis), expected, output, row.case.properties.get(output.name)
    )
    return len(set(nearest.tolist())) == len(nearest) and mended.kind == "right"
