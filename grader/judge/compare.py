"""One output against its expected value. Nothing is ever broadcast."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from grader.program import Observation
from grader.rubric.key import Array, CaseKey, Property
from grader.rubric.model import Output, Part

Kind = Literal["right", "values", "not finite", "complex", "transposed", "shape", "text", "absent"]


@dataclass(frozen=True, eq=False)
class Comparison:
    kind: Kind
    got: Array | str | None = None
    """In the expected shape, wherever the shapes agree."""

    @property
    def well_formed(self) -> bool:
        """Finite real numbers in the right shape."""
        return self.kind in ("right", "values")

    @property
    def numbers(self) -> Array:
        assert isinstance(self.got, np.ndarray)
        return self.got


def compare_case(part: Part, case: CaseKey, observation: Observation) -> tuple[Comparison, ...]:
    values = (*observation.values, *[None] * len(part.outputs))
    return tuple(
        compare(got, expected, output, case.properties.get(output.name))
        for got, expected, output in zip(values, case.expected, part.outputs, strict=False)
    )


def compare(
    got: Array | str | None, expected: Array, output: Output, judged_by: Property | None = None
) -> Comparison:
    # Arithmetic on a single number's array gives a NumPy scalar.
    got = np.asarray(got) if isinstance(got, np.generic) else got
    if not isinstance(got, np.ndarray):
        return Comparison("absent" if got is None else "text", got)
    aligned = align(got, expected)
    if aligned is None:
        transposed = (
            got.squeeze().ndim == 2 and got.squeeze().shape[::-1] == expected.squeeze().shape
        )
        return Comparison("transposed" if transposed else "shape", got)
    if aligned.dtype.kind == "c":
        return Comparison("complex", aligned)
    if not np.isfinite(aligned).all():
        return Comparison("not finite", aligned)
    judged, target = judged_pair(aligned, expected, judged_by)
    return Comparison("right" if within(judged, target, output).all() else "values", aligned)


def align(got: Array, expected: Array) -> Array | None:
    """`got` in the expected shape, if they differ only in dimensions of length one."""
    same = got.squeeze().shape == expected.squeeze().shape or got.size == expected.size == 0
    return got.reshape(expected.shape) if same else None


def judged_pair(got: Array, expected: Array, judged_by: Property | None) -> tuple[Array, Array]:
    """The numbers that the tolerance applies to."""
    if judged_by is None:
        return got, expected
    try:
        measured = judged_by.of(got).reshape(judged_by.expected.shape)
    except (ArithmeticError, ValueError, IndexError):
        # The measure works on the solution's value, so it is the student's that it cannot take.
        measured = np.full_like(judged_by.expected, np.inf)
    return measured, judged_by.expected


def within(got: Array, expected: Array, output: Output) -> np.ndarray:
    """The one tolerance rule, element by element. NaN is never within it."""
    with np.errstate(all="ignore"):
        return np.asarray(abs(got - expected) <= allowance(expected, output))


def allowance(expected: Array, output: Output) -> Array:
    return output.atol + output.rtol * abs(expected)


def tolerance_ratio(
    got: Array, expected: Array, output: Output, judged_by: Property | None
) -> float:
    """The worst error over what the tolerance allows: at most 1 passes."""
    judged, target = judged_pair(got, expected, judged_by)
    with np.errstate(all="ignore"):
        error = abs(judged - target)
        ratios = np.where(error == 0, 0, error / allowance(target, output))
    return float(np.nan_to_num(ratios, nan=np.inf, posinf=np.inf).max(initial=0))
