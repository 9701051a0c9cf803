"""What both languages have in common: a function found in a file, and a part ready to run."""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from grader.program import Program, Reading
from grader.rubric.model import Part
from grader.rubric.schema import Language
from grader.rubric.wording import plain
from grader.submission.effort import charge_text
from grader.submission.paths import stem


@dataclass(frozen=True)
class Parameter:
    name: str
    optional: bool = False
    keyword_only: bool = False


@dataclass(frozen=True, eq=False)
class Definition:
    language: Language
    path: str
    name: str
    position: int
    """Its index among the file's statements or functions."""
    parameters: tuple[Parameter, ...] | None
    """None where they cannot be told, and any call is worth a try."""
    calls: frozenset[str]
    """The functions that it seems to call."""
    code: Callable[[], str]
    """Equal for copies that differ only in comments and spacing."""
    computes: bool = True
    """It has arithmetic of its own, which a starter has not."""
    secondary: bool = False
    """Octave itself would not find it under this name."""
    gives_several: bool = False
    """It plainly returns more than one value."""
    hollow: bool = False
    """All that it does is return names, as a starter may without ever setting them."""

    @functools.cached_property
    def dedicated(self) -> bool:
        """Its file is named after it."""
        return plain(stem(self.path)) == plain(self.name)

    @functools.cached_property
    def has_own_file(self) -> bool:
        """Its file's name holds its name, as `sigmoid_final.py` does."""
        return plain(self.name) in plain(stem(self.path))


@dataclass
class Prepared:
    """One part of a submission, ready to run."""

    program: Program
    readings: list[Reading]
    """The ways to call it that the rubric accepts, the likeliest first."""
    conventions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)
    """The other parts that its code calls by name."""
    leans_on: set[str] = field(default_factory=set)
    """Those of them for which the call reaches the graded copy, or nothing."""
    forbidden: list[str] = field(default_factory=list)


class Sources(Protocol):
    """One language's files in an upload."""

    language: Language
    names: Mapping[str, Collection[str]]
    """For each file, the functions that it seems to define. Known without parsing it."""
    unread: list[str]
    """For each file that cannot be read, a sentence that says why."""

    def definitions(self, path: str, name: str) -> list[Definition]: ...

    def prepare(
        self,
        part: Part,
        chosen: Mapping[str, Definition],
        shapes: tuple[int, ...],
        models: Collection[str] = (),
    ) -> Prepared:
        """`shapes` has each input's number of dimensions; `models` names helpers to replace."""

    def locate(self, program: Program, file: str, line: int) -> tuple[str, str]:
        """The place to show for an error that a child reported, and the text of that line."""


def decode(content: bytes) -> str:
    """Other encodings survive, since only comments and strings hold their odd bytes."""
    charge_text(len(content))
    return unix_lines(content.decode("utf-8-sig", errors="replace"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
