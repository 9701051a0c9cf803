"""Patterns in wrong outputs that any exercise can show. Each claims only what the numbers prove."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from grader.judge.compare import compare, within
from grader.judge.faults import Finding
from grader.judge.outcome import Outcome, Row
from grader.judge.shapes import detect_arrangement
from grader.rubric.key import Array
from grader.rubric.model import Output

_CONSTANTS = {"ln 10": math.log(10), "ln 2": math.log(2)}
_LOGARITHM = " That is the factor between logarithms to different bases."


@dataclass(frozen=True)
class _Wrong:
    """The first output that is wrong, over the cases that earn points."""

    outcome: Outcome
    index: int

    @property
    def output(self) -> Output:
        return self.outcome.part.outputs[self.index]

    @property
    def pairs(self) -> list[tuple[Row, Array, Array]]:
        """Each case with what came back and what was expected; none unless all are numbers."""
        rows = self.outcome.scored
        if not all(row.comparisons[self.index].well_formed for row in rows):
            return []
        return [(r, r.comparisons[self.index].numbers, r.case.expected[self.index]) for r in rows]

    def right_after(self, mend: Callable[[Row, Array], Array]) -> bool:
        """Whether one change to the output makes it right on every case."""
        pairs = self.pairs
        with np.errstate(all="ignore"):
            return bool(pairs) and all(
                compare(
                    mend(row, got), expected, self.output, row.case.properties.get(self.output.name)
                ).kind
                == "right"
                for row, got, expected in pairs
            )

    def largest(self) -> tuple[float, float] | None:
        """The largest expected number and its counterpart, if there are several to go by."""
        if not self.pairs:
            return None
        got = np.concatenate([each.ravel() for _, each, _ in self.pairs])
        expected = np.concatenate([each.ravel() for _, _, each in self.pairs])
        if np.unique(expected).size < 2:
            return None
        at = abs(expected).argmax()
        return float(got[at]), float(expected[at])


def detect(outcome: Outcome) -> Finding | None:
    first = outcome.failed[0].comparisons
    wrong = _Wrong(outcome, next(i for i, each in enumerate(first) if each.kind != "right"))
    detectors = (_swapped, _transposed, _sign, _factor, _offset, _one_size, _arrangement, _one_end)
    return next(filter(None, (detector(wrong) for detector in detectors)), None)


def _swapped(wrong: _Wrong) -> Finding | None:
    outputs, first = wrong.outcome.part.outputs, wrong.index

    def holds(row: Row, place: int, meant: int) -> bool:
        got = row.comparisons[place].got
        judged_by = row.case.properties.get(outputs[meant].name)
        return compare(got, row.case.expected[meant], outputs[meant], judged_by).kind == "right"

    for second in range(first + 1, len(outputs)):
        if all(holds(r, first, second) and holds(r, second, first) for r in wrong.outcome.scored):
            names = f"{outputs[first].name} and {outputs[second].name}"
            return Finding(
                "swapped-outputs", f"{names} are right, but come back in each other's place."
            )
    return None


def _transposed(wrong: _Wrong) -> Finding | None:
    for row in wrong.outcome.scored:
        got, judged_by = (
            row.comparisons[wrong.index].got,
            row.case.properties.get(wrong.output.name),
        )
        flipped = got.T if isinstance(got, np.ndarray) else None
        if (
            compare(flipped, row.case.expected[wrong.index], wrong.output, judged_by).kind
            != "right"
        ):
            return None
    hint = f"The numbers in {wrong.output.name} are right, but its rows and columns are swapped."
    return Finding("transposed", hint)


def _sign(wrong: _Wrong) -> Finding | None:
    if not wrong.right_after(lambda _, got: -got):
        return None
    hint = (
        f"{wrong.output.name} has the right size but the opposite sign. Check each minus, and "
        "the order of each subtraction."
    )
    return Finding("flipped-sign", hint)


def _quantities(wrong: _Wrong, row: Row) -> Iterator[tuple[str, float]]:
    """The sizes and numbers of a case that a factor might be, largest input first."""
    inputs = list(zip(wrong.outcome.part.inputs, row.case.inputs, strict=True))
    for name, value in sorted(inputs, key=lambda pair: -getattr(pair[1], "ndim", 0)):
        if isinstance(value, np.ndarray):
            words = ("rows", "columns") if value.ndim == 2 else ("elements",)
            for word, size in zip(words, value.shape, strict=True):
                yield f"the number of {word} of {name}", size
        elif isinstance(value, int | float):
            yield name, value


def _factor(wrong: _Wrong) -> Finding | None:
    sample = wrong.largest()
    if sample is None or not sample[0] or wrong.output.labels:
        return None
    name, factor = wrong.output.name, sample[0] / sample[1]
    if wrong.right_after(lambda _, got: got / factor):
        times = max(abs(factor), 1 / abs(factor))
        if times < 1.01:
            return None
        known = next(
            (n for n, c in _CONSTANTS.items() if math.isclose(times, max(c, 1 / c), rel_tol=1e-4)),
            None,
        )
        hint = f"{name} is always {times:.5g} times too {'large' if abs(factor) > 1 else 'small'}"
        hint += ", with the opposite sign." if factor < 0 else "."
        hint += (
            f" The factor is {known}.{_LOGARITHM}"
            if known
            else " Look for a missing or extra constant."
        )
        return Finding("constant-factor", hint)
    quantities = {row: dict(_quantities(wrong, row)) for row in wrong.outcome.scored}
    shown = quantities[wrong.outcome.failed[0]]
    for label in shown:
        for power, word in ((1, "large"), (-1, "small")):

            def undo(row: Row, got: Array, label: str = label, power: int = power) -> Array:
                return np.asarray(got / np.float64(quantities[row].get(label, np.nan)) ** power)

            if shown[label] > 1 and wrong.right_after(undo):
                hint = (
                    f"{name} is {shown[label]:g} times too {word}, and that is {label}. Check "
                    "where you divide by it."
                )
                return Finding("constant-factor", hint)
    return None


def _offset(wrong: _Wrong) -> Finding | None:
    sample = wrong.largest()
    if sample is None:
        return None
    offset = sample[0] - sample[1]
    if not wrong.right_after(lambda _, got: got - offset):
        return None
    side = "high" if offset > 0 else "low"
    hint = (
        f"Every value of {wrong.output.name} is {abs(offset):.5g} too {side}. Look for a "
        "missing or extra term."
    )
    return Finding("constant-offset", hint)


def _one_end(wrong: _Wrong) -> Finding | None:
    """One end of the output is wrong and the rest right, or the other way round."""
    name = wrong.output.name
    masks = [within(got, want, wrong.output) for _, got, want in wrong.pairs if want.size > 1]
    masks = [mask for mask in masks if not mask.all()]
    if wrong.output.labels or len(masks) < 2 or len({mask.ndim for mask in masks}) > 1:
        return None
    for axis, unit in enumerate(("row", "column") if masks[0].ndim == 2 else ("element",)):
        lines = [
            np.moveaxis(mask, axis, 0).reshape(mask.shape[axis], -1).all(axis=1) for mask in masks
        ]
        for end, at in (("first", 0), ("last", -1)) if max(map(len, lines)) > 2 else ():
            rest = [np.delete(line, at) for line in lines]
            if all(each.all() for each in rest):
                hint = (
                    f"Only the {end} {unit} of {name} is wrong. Check whether it needs its own "
                    "rule, and the ends of each range."
                )
                return Finding(f"{end}-element", hint)
            if all(line[at] and not each.any() for line, each in zip(lines, rest, strict=True)):
                hint = (
                    f"Only the {end} {unit} of {name} is right. Look at what you do to the "
                    "others and not to it."
                )
                return Finding(f"only-{end}-element-right", hint)
    return None


def _arrangement(wrong: _Wrong) -> Finding | None:
    return detect_arrangement(wrong.outcome, wrong.index)


def _one_size(wrong: _Wrong) -> Finding | None:
    rows = wrong.outcome.scored
    right = [row for row in rows if row.passed]
    failed = wrong.outcome.failed
    if not any(not row.case.edge for row in right) or sum(not row.case.edge for row in failed) < 1:
        return None
    sizes = {row: dict(_quantities(wrong, row)) for row in rows}
    for label, size in sizes[right[0]].items():
        counts = label.startswith("the number") or isinstance(size, int)
        only_there = all((sizes[row].get(label) == size) == row.passed for row in rows)
        # One passing case has many sizes that no other case shares, so it points at none.
        others = sum(
            all(sizes[row].get(other) != value for row in failed)
            for other, value in sizes[right[0]].items()
        )
        if counts and only_there and len(failed) > 1:
            where = (
                f"{label} is {size}"
                if len(right) > 1 or others == 1
                else "the inputs have one particular size"
            )
            return Finding(
                "one-size-only", f"It is right only when {where}. Take every size from the inputs."
            )
    return None
