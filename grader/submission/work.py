"""An upload read as the answer to one exercise."""

import functools
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.rubric.model import Course, Exercise, Part
from grader.rubric.schema import Language
from grader.rubric.wording import plain
from grader.submission.choice import Choice, Chooser, started
from grader.submission.definitions import Definition, Prepared, Sources, decode
from grader.submission.octave_sources import OctaveSources, share_files
from grader.submission.python_sources import PythonSources
from grader.submission.upload import Upload


class Work:
    """The function chosen for each part, and the code that it needs."""

    def __init__(self, upload: Upload, course: Course, exercise: Exercise) -> None:
        self._exercise = exercise
        every = course.exercises.values()
        taken = {plain(name) for each in every for name in each.parts}
        ours = _texts(
            frozenset(path for each in every for path in (*each.supplied, *each.stand_ins))
        )
        copies = {
            path
            for path, content in upload.files.items()
            if len(content) < 1 << 16 and decode(content) in ours
        }
        octave = {path: content for path, content in upload.files.items() if path.endswith(".m")}
        python = {path: content for path, content in upload.files.items() if path not in octave}
        self.sources: dict[Language, Sources] = {}
        if python:
            self.sources["python"] = PythonSources(python, exercise, taken)
        if octave:
            self.sources["octave"] = OctaveSources(octave, exercise)
        self._by_language: dict[Language, dict[str, Choice]] = {}
        for language, sources in self.sources.items():
            chooser = Chooser(sources, exercise, taken, copies)
            self._by_language[language] = {n: chooser.choose(p) for n, p in exercise.parts.items()}

        # The language with more parts started goes first. The other fills its gaps.
        ranked = sorted(self._by_language.values(), key=started, reverse=True)
        self.choices = {
            name: min(
                (choices[name] for choices in ranked),
                key=lambda each: (each.definition is None, each.untouched, not each.absence),
            )
            for name in exercise.parts
        }
        self.flags = [flag for choice in self.choices.values() for flag in choice.flags]
        if len(ranked) > 1 and started(ranked[0]) == started(ranked[1]) and started(ranked[0]):
            self.flags.append(
                "The upload has as much work in Octave as in Python. Where a part is in both, the Python was graded."
            )
        self.unread = upload.unread

    def prepare_all(self, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Prepared]:
        prepared = {
            name: self.prepare(part, shapes[name])
            for name, part in self._exercise.parts.items()
            if self.choices[name].definition
        }
        share_files(prepared.values())
        return prepared

    def prepare(
        self, part: Part, shapes: tuple[int, ...], models: Collection[str] = ()
    ) -> Prepared:
        """With `models`, those helpers are replaced by their model versions."""
        language = self.definition(part).language
        choices = self._by_language[language]
        chosen = {name: choice.definition for name, choice in choices.items() if choice.definition}
        return self.sources[language].prepare(part, chosen, shapes, models)

    def definition(self, part: Part) -> Definition:
        definition = self.choices[part.name].definition
        assert definition is not None
        return definition


@functools.lru_cache(maxsize=8)
def _texts(paths: frozenset[Path]) -> set[str]:
    return {decode(path.read_bytes()) for path in paths}
