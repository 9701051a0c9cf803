"""The course that this process serves or grades. It is set once, at the start."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from zoneinfo import ZoneInfo

from grader.rubric import fingerprint
from grader.rubric.model import Course
from grader.server.config import Config


@dataclass
class Served:
    config: Config
    course: Course
    seed: int

    def __post_init__(self) -> None:
        self.fingerprints = {
            name: fingerprint(self.course, exercise)
            for name, exercise in self.course.exercises.items()
        }

    @cached_property
    def digest(self) -> str:
        """Equal for processes that give the same scores and the same late penalties."""
        facts = [(self.fingerprints[name], self.terms(name)) for name in sorted(self.fingerprints)]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.course.timezone) if self.course.timezone else UTC

    def terms(self, name: str) -> str:
        """What turns an exercise's scores into grades."""
        exercise = self.course.exercises[name]
        return f"{exercise.due} {exercise.late!r}"


_served: Served


def served() -> Served:
    return _served


def set_served(value: Served) -> None:
    global _served
    _served = value
