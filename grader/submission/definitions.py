"""What both languages have in common: a function found in a file, and how files relate."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from grader.program import Program, Reading
from grader.rubric.model import Part
from grader.rubric.schema import Language

_DOWNLOAD_MARKS = re.compile(
    r"^copy of |( ?\(\d+\)|-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}| (- )?copy( \d+)?| \d+)+$",
    re.IGNORECASE,
)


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
    calls: frozenset[str] | None
    """Where it computes nothing itself, as in a starter: the functions that it calls."""
    code: Callable[[], str]
    """Equal for copies that differ only in comments and spacing."""
    secondary: bool = False
    """Octave itself would not find it under this name."""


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


def stem(path: str) -> str:
    """A file's name without its suffix, or the marks that browsers and LMSs add to copies."""
    return _DOWNLOAD_MARKS.sub("", path.rpartition("/")[2].rpartition(".")[0])


def is_renamed(path: str) -> bool:
    return stem(path) != path.rpartition("/")[2].rpartition(".")[0]


def folder(path: str) -> str:
    return path.rpartition("/")[0]


def distance(caller: str, path: str) -> int:
    """How many steps lead from one file's folder to another's."""
    here, there = (folder(each).split("/") if "/" in each else [] for each in (caller, path))
    return len(here) + len(there) - 2 * len(posixpath.commonprefix([here, there]))


def decode(content: bytes) -> str:
    """Other encodings survive, since only comments and strings hold their odd bytes."""
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
