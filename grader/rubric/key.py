"""The answer key: one draw of a part's cases, with all that the judge needs."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.author import Plot
from grader.formula import Formula

Array = NDArray[np.float64]
Input = int | float | Array | NDArray[np.int64] | Formula


@dataclass(frozen=True)
class Property:
    """What an output is judged by in place of its value, on one case."""

    name: str
    of: Callable[[Array], Array]
    expected: Array
    objective: bool


def measured(compute: Callable[..., Any], inputs: tuple[Input, ...], value: Array) -> Array:
    """An author's measure of a value. It gets copies, so it cannot spoil the case."""
    with np.errstate(all="ignore"):
        return np.asarray(compute(value.copy(), *copy.deepcopy(inputs)), np.float64)


@dataclass(frozen=True, eq=False)
class CaseKey:
    title: str
    edge: bool
    weight: float
    inputs: tuple[Input, ...]
    expected: tuple[Array, ...]
    properties: Mapping[str, Property]
    """By output name."""
    plot: Plot | None = None


@dataclass(frozen=True)
class MistakeKey:
    id: str
    hint: str
    up_to_factor: bool
    outputs: Sequence[tuple[Array, ...] | None]
    """For each case; None where the mistake raises an error."""


@dataclass(frozen=True)
class Draw:
    """A part's cases under one option of its convention."""

    cases: Sequence[CaseKey]
    probe: CaseKey
    """From the public seed, in a graded draw too."""
    mistakes: Callable[[], Sequence[MistakeKey]]
    """Worked out on first use, because right work never needs them."""


@dataclass(frozen=True)
class PartKey:
    convention: str | None
    draws: Mapping[str, Draw]
    """By option, the solution's own first. Without a convention, one draw under ""."""
    withheld: bool = False
    """The judge of this part is secret, so it is checked on submission only."""
