"""Settling how a submission's functions are called, by one small public call for each way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader.judge.compare import compare_case
from grader.program import Call, Observation, PythonProgram, Reading
from grader.rubric.key import CaseKey, PartKey
from grader.rubric.model import Part
from grader.submission import Prepared

_NEAR_COSINE = 0.9

Probe = Callable[[Part, Sequence[Call]], list[Observation]]


@dataclass(frozen=True)
class Settled:
    option: str
    reading: Reading


class _Fit(NamedTuple):
    right: int
    well_formed: int
    likeness: float
    """The cosine between what came back and what was expected."""
    error: float


def settle(
    parts: Sequence[Part],
    keys: Mapping[str, PartKey],
    prepared: Mapping[str, Prepared],
    accepted: Mapping[str, Sequence[str]],
    probe: Probe,
) -> dict[str, Settled]:
    """Parts that share a convention get one option: the first part that can tell decides it."""
    groups: dict[str, list[Part]] = {}
    for part in parts:
        groups.setdefault(keys[part.name].convention or f"part {part.name}", []).append(part)
    settled = {}
    for name, group in groups.items():
        options = accepted.get(name) or list(keys[group[0].name].draws)[:1]
        tried = []
        for option in options:
            fits = [
                _best_reading(
                    part,
                    keys[part.name].draws[option].probe,
                    prepared[part.name].readings,
                    probe,
                    len(options) > 1,
                )
                for part in group
            ]
            right = [
                fit.right == len(part.outputs) for part, (fit, _) in zip(group, fits, strict=True)
            ]
            evidence = [
                (ok, fit.likeness > _NEAR_COSINE) for ok, (fit, _) in zip(right, fits, strict=True)
            ]
            tried.append(((evidence, -sum(fit.error for fit, _ in fits)), option, fits))
            if all(right):
                break
        _, option, fits = max(tried, key=lambda each: each[0])
        settled |= {
            part.name: Settled(option, reading)
            for part, (_, reading) in zip(group, fits, strict=True)
        }
    return settled


def _best_reading(
    part: Part, case: CaseKey, readings: Sequence[Reading], probe: Probe, compared: bool
) -> tuple[_Fit, Reading]:
    if len(readings) == 1 and not compared:
        return _Fit(0, 0, 0, 0), readings[0]
    first = probe(part, [Call(case.inputs, readings[0])])[0]
    fits = [_fit(part, case, first)]
    stopped = first.fault and first.fault.kind != "error"
    if fits[0].right < len(part.outputs) and len(readings) > 1 and not stopped:
        others = probe(part, [Call(case.inputs, reading) for reading in readings[1:]])
        fits += [_fit(part, case, each) for each in others]
    return max(zip(fits, readings, strict=False), key=lambda each: each[0][:2])


def _fit(part: Part, case: CaseKey, observation: Observation) -> _Fit:
    comparisons = compare_case(part, case, observation)
    right = sum(each.kind == "right" for each in comparisons)
    well_formed = sum(each.well_formed for each in comparisons)
    if right == len(comparisons):
        return _Fit(right, well_formed, 1, 0)
    if well_formed < len(comparisons):
        return _Fit(right, well_formed, 0, 1e9)
    got = np.concatenate([each.numbers.ravel() for each in comparisons])
    expected = np.concatenate([each.ravel() for each in case.expected])
    with np.errstate(all="ignore"):
        likeness = got @ expected / (np.linalg.norm(got) * np.linalg.norm(expected))
        # Blank or unrelated answers are no evidence for either option.
        error = np.linalg.norm(got - expected) if likeness > _NEAR_COSINE else 1e9
    return _Fit(right, well_formed, float(np.nan_to_num(likeness)), float(error))


def describe(part: Part, key: PartKey, prepared: Prepared, settled: Settled) -> list[str]:
    """Each way in which the function was not called exactly as the rubric writes it."""
    reading, words = settled.reading, list(prepared.conventions)
    if key.convention:
        words.append(f"{key.convention}: {settled.option}")
    if reading.gradient == "second_function" and isinstance(prepared.program, PythonProgram):
        words.append(f"gradient from {prepared.program.entries[reading.gradient][1][1]}()")
    if reading.columns:
        names = [part.inputs[index] for index in sorted(reading.columns)]
        words.append(f"{' and '.join(names)} as {'columns' if len(names) > 1 else 'a column'}")
    if reading.matrix:
        words.append("arrays as np.matrix")
    return words
