"""What passes between finding a student's work, running it and judging it."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import CodeType
from typing import Literal

from grader.rubric.key import Array, Input
from grader.rubric.schema import GradientForm

Statement = tuple[CodeType | str, tuple[str, ...], int]
"""Code, or the syntax error that stands in its place; the names that it binds; its line."""

Module = tuple[list[Statement], dict[str, str]]
"""The statements to run, and the file that each local import stands for."""

Entry = tuple[str, str, tuple[int, ...], dict[str, int], str | None]
"""File; function; the inputs to pass by position; those by keyword; a flag to switch on."""


@dataclass(frozen=True)
class PythonProgram:
    modules: Mapping[str, Module]
    entries: Mapping[GradientForm, tuple[Entry, ...]]
    """For each way of calling, one function for all the outputs, or a function for each."""
    outputs: int


@dataclass(frozen=True)
class OctaveProgram:
    files: Mapping[str, bytes]
    """By name. One that ends in `.far` serves as `.m` unless Octave has such a function."""
    function: str
    order: tuple[int, ...]
    """Which input each parameter takes."""
    outputs: int


Program = PythonProgram | OctaveProgram


@dataclass(frozen=True)
class Reading:
    """One way to call a function."""

    gradient: GradientForm = "together"
    columns: frozenset[int] = frozenset()
    """The vector inputs that are passed as columns."""
    matrix: bool = False
    """Arrays are `np.matrix`, so the other vectors are rows."""


@dataclass(frozen=True)
class Call:
    inputs: tuple[Input, ...]
    reading: Reading


@dataclass(frozen=True)
class Fault:
    """Why a call gave no answer. Any text in it is under the student's control."""

    kind: Literal["error", "timeout", "memory", "ended", "limit", "garbled", "skipped"]
    message: str = ""
    file: str = ""
    line: int = 0


@dataclass(frozen=True)
class Observation:
    """What one call gave. A text in `values` says what came back in place of numbers."""

    values: tuple[Array | str, ...] = ()
    fault: Fault | None = None
