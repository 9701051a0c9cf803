"""Judging outputs that are already known, with no student code to run."""

from collections.abc import Iterable

import numpy as np

from grader.author import ANY
from grader.judge.catalogue import find_mistake
from grader.judge.outcome import Outcome
from grader.program import Fault, Observation
from grader.rubric.key import Array, Draw
from grader.rubric.model import Part


def replay(part: Part, draw: Draw, outputs: Iterable[tuple[Array, ...] | None]) -> Outcome:
    """How a submission would do that gave these outputs, and raised an error for each None."""
    observations = [
        Observation(fault=Fault("error"))
        if each is None
        else Observation(tuple(map(_filled, each)))
        for each in outputs
    ]
    return Outcome(part, draw, observations)


def _filled(array: Array) -> Array:
    """Where a mistake allows any number, one that follows no pattern of the course's."""
    free = array == ANY
    if not free.any():
        return array
    return np.where(free, 30 + 10 * np.cos(np.arange(array.size)).reshape(array.shape), array)


def named_as(outcome: Outcome) -> str | None:
    """The id of the known mistake that a student with this outcome would be told of."""
    finding = find_mistake(outcome) if outcome.failed else None
    return finding.id if finding else None
