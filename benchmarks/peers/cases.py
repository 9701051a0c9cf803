"""The drawn cases and their check, for peers that have NumPy but not the grader."""

import pickle
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, TypedDict

import numpy as np


class Case(TypedDict):
    part: str
    inputs: Sequence[Any]
    expected: Sequence[np.ndarray]
    tolerances: Sequence[tuple[float, float]]


def load() -> list[Case]:
    return list(pickle.loads(Path(__file__).with_name("cases.pickle").read_bytes()))


def octave_inputs(case: Case) -> list[np.ndarray]:
    """Doubles, with vectors as columns."""
    arrays = [np.asarray(value, float) for value in case["inputs"]]
    return [array[:, None] if array.ndim == 1 else array for array in arrays]


def as_outputs(case: Case, returned: Any) -> Sequence[Any]:
    return tuple(returned) if len(case["expected"]) > 1 else (returned,)


def is_right(case: Case, outputs: Sequence[Any]) -> bool:
    return all(
        np.size(got) == expected.size and np.allclose(np.ravel(got), expected.ravel(), rtol, atol)
        for got, expected, (rtol, atol) in zip(
            outputs, case["expected"], case["tolerances"], strict=True
        )
    )


def require_right(part: str, function: Callable[..., Any]) -> None:
    for case in load():
        if case["part"] == part:
            assert is_right(case, as_outputs(case, function(*deepcopy(case["inputs"])))), part
