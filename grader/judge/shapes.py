"""What an output's shape or arrangement shows, when it is not simply a wrong number."""

import re
from collections import Counter

import numpy as np

from grader.judge.compare import compare
from grader.judge.faults import Finding
from grader.judge.outcome import Outcome, Row
from grader.rubric.key import Array
from grader.rubric.model import Output


def detect_arrangement(outcome: Outcome, index: int) -> Finding | None:
    """Output number `index` is wrong on the first case that fails."""
    rows = [row for row in outcome.failed if row.comparisons[index].kind != "right"]
    name, kinds = outcome.part.outputs[index].name, {row.comparisons[index].kind for row in rows}
    if rows[0].observation.fault:
        return None
    # A misshapen value often raises an error further on, but only on some cases.
    if any(row.observation.fault for row in rows) or rows[0].comparisons[index].kind == "shape":
        return _misshapen(outcome, index, rows)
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
    if rows[0].comparisons[index].kind == "complex":
        return Finding("complex-value", "A logarithm, root or power is taken of a negative number.")
    if rows[0].comparisons[index].kind == "not finite":
        hint = (
            f"Look for where {name} first stops being a number: a logarithm or root of a value "
            "out of range, a division by zero, or values that grow without limit."
        )
        return Finding("not-finite", hint)
    if kinds == {"text"}:
        return _not_numbers(name, str(rows[0].comparisons[index].got))
    if kinds != {"values"} or len(rows) < 2:
        return None
    if not any(
        row.comparisons[index].numbers.any()
        for row in outcome.scored
        if row.comparisons[index].well_formed
    ):
        hint = (
            f"{name} is zero in every case. Either your result is never stored in it, or it "
            "cancels or rounds down to 0, or a condition never holds."
        )
        return Finding("left-at-zero", hint)
    for position, given in enumerate(outcome.part.inputs):
        if all(_same(row.comparisons[index].numbers, row.case.inputs[position]) for row in rows):
            hint = (
                f"{name} comes back equal to the input {given}. Check that your result is "
                "stored in it, and that the line which changes it runs."
            )
            return Finding("input-unchanged", hint)
    return _reordered(outcome, index, rows)


def _not_numbers(name: str, description: str) -> Finding | None:
    if "OptimizeResult" in description:
        hint = f"{name} is the optimiser's whole record of its run. Take the solution out of it."
    elif re.search(r"\b(list|tuple) that", description):
        hint = (
            f"The entries of {name} are not plain numbers of one shape. If a function returns "
            "several values, keep only the one that you need."
        )
    else:
        return None
    return Finding("not-numbers", hint)


def _misshapen(outcome: Outcome, index: int, rows: list[Row]) -> Finding | None:
    output = outcome.part.outputs[index]
    pairs = [
        (row.comparisons[index].numbers.squeeze(), row.case.expected[index].squeeze())
        for row in rows
        if row.comparisons[index].kind == "shape"
    ]
    if rows[0].comparisons[index].kind != "shape":
        return None
    for end, at, cause in (
        ("last", -1, "a loop that overwrites it, where each result needs its own place"),
        ("first", 0, "a return inside a loop, or an index or a factor that is missing"),
    ):
        if len(pairs) > 1 and all(_is_end(got, expected, at, output) for got, expected in pairs):
            hint = f"{output.name} holds only the {end} of its entries. Look for {cause}."
            return Finding("wrong-shape", hint)
    usual, count = Counter(_shape_hint(*pair) for pair in pairs).most_common(1)[0]
    agreed = usual and 2 * count > len(pairs)
    return Finding("wrong-shape", f"{output.name} {usual}") if agreed else None


def _is_end(got: Array, expected: Array, at: int, output: Output) -> bool:
    """Whether it is the element, the row or the column at one end of what is expected."""
    if not expected.ndim or not expected.size or output.labels:
        return False
    ends = (expected.flat[at], expected[at], expected[..., at])
    return any(compare(got, np.asarray(end), output).kind == "right" for end in ends)


def _same(got: Array, given: object) -> bool:
    return isinstance(given, np.ndarray) and np.array_equal(got.ravel(), given.ravel())


def _shape_hint(got: Array, expected: Array) -> str | None:
    if expected.ndim < 2 and got.ndim == 2 and (not expected.ndim or expected.size in got.shape):
        return (
            "has grown into a matrix. That happens when a row is combined with a column "
            "element by element, or when a sum or a matrix product is left out."
        )
    if expected.ndim == 0 and got.ndim == 1:
        return "holds several numbers where it should be one. They still need to be combined."
    if expected.ndim and not got.ndim:
        return (
            "has shrunk to one number. Look for a sum, product or maximum over everything, a "
            "loop that overwrites it or returns early, or another value returned in its place."
        )
    if expected.ndim == 2 and got.ndim == 1:
        return (
            "is a vector where a matrix is needed. Look for a flattening, a loop that overwrites "
            "it, or a matrix operation that should go element by element."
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
        if len(gaps) == 1 and got.ndim == 2:
            return (
                f"has too {'many' if gaps[0][1] > 0 else 'few'} {gaps[0][0]}s. Check the range "
                f"of each loop, and that each {gaps[0][0]} gets a place of its own."
            )
        if got.ndim == 1:
            return (
                "has the wrong length. Check which dimension you sum, loop or take a maximum "
                "over, and that no entry is dropped."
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
