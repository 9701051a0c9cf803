"""An upload read as the answer to one exercise."""

import functools
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.rubric.model import Course, Exercise, Part
from grader.rubric.schema import Language
from grader.submission import effort
from grader.submission.choice import Choice, Chooser
from grader.submission.definitions import Definition, Prepared, Sources, decode
from grader.submission.names import part_names
from grader.submission.octave_programs import share_files
from grader.submission.octave_sources import OctaveSources
from grader.submission.paths import stem
from grader.submission.python_sources import PythonSources
from grader.submission.upload import Upload

_MAX_UNREAD_SHOWN = 3


class Work:
    """The function chosen for each part, and the code that it needs.

    Making one, and preparing a part, raise UploadError where there is too much code to read.
    """

    def __init__(self, upload: Upload, course: Course, exercise: Exercise) -> None:
        self._exercise = exercise
        ours = (path for e in course.exercises.values() for path in e.supplied + e.stand_ins)
        is_ours = functools.cache(functools.partial(_is_copy, upload, _texts(tuple(ours))))
        self._by_language: dict[Language, dict[str, Choice]] = {}
        with effort.limited():
            self.sources = _sources(upload, course, exercise)
            for language, sources in self.sources.items():
                choose = Chooser(sources, course, exercise, is_ours).choose
                self._by_language[language] = {n: choose(p) for n, p in exercise.parts.items()}

        # The language with more parts started goes first. The other fills its gaps.
        ranked = sorted(self._by_language.values(), key=_started, reverse=True)
        self.choices = {
            name: min(
                (choices[name] for choices in ranked),
                key=lambda each: (each.definition is None, each.untouched, not each.absence),
            )
            for name in exercise.parts
        }
        damaged = [sentence for each in self.sources.values() for sentence in each.unread]
        self.unread = (*damaged, *upload.unread)[:_MAX_UNREAD_SHOWN]
        self.flags = [flag for choice in self.choices.values() for flag in choice.flags]
        if len(ranked) > 1 and _started(ranked[0]) == _started(ranked[1]) > 0:
            self.flags.append(
                "The upload has as much work in Octave as in Python. "
                "Where a part is in both, the Python was graded."
            )
        if _started(self.choices) < len(self.choices):
            self.flags += self.unread

    def prepare_all(self, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Prepared]:
        with effort.limited():
            prepared = {
                name: self._prepare(part, shapes[name], ())
                for name, part in self._exercise.parts.items()
                if self.choices[name].definition
            }
        share_files(prepared.values())
        return prepared

    def prepare(self, part: Part, shapes: tuple[int, ...], models: Collection[str]) -> Prepared:
        """The helpers named in `models` are replaced by their model versions."""
        with effort.limited():
            return self._prepare(part, shapes, models)

    def _prepare(self, part: Part, shapes: tuple[int, ...], models: Collection[str]) -> Prepared:
        language = self.definition(part).language
        choices = self._by_language[language]
        chosen = {name: choice.definition for name, choice in choices.items() if choice.definition}
        prepared = self.sources[language].prepare(part, chosen, shapes, models)
        if self.choices[part.name].untouched:
            # The real work may be in the file that could not be read.
            prepared.notes += self.unread
        return prepared

    def definition(self, part: Part) -> Definition:
        definition = self.choices[part.name].definition
        assert definition is not None
        return definition


def _sources(upload: Upload, course: Course, exercise: Exercise) -> dict[Language, Sources]:
    octave = {path: content for path, content in upload.files.items() if path.endswith(".m")}
    python = {path: content for path, content in upload.files.items() if path not in octave}
    sources: dict[Language, Sources] = {}
    if python:
        sources["python"] = PythonSources(python, exercise, part_names(course))
    if octave:
        sources["octave"] = OctaveSources(octave, exercise, part_names(course))
    return sources


def _started(choices: Mapping[str, Choice]) -> int:
    return sum(each.started for each in choices.values())


def _is_copy(upload: Upload, texts: Mapping[str, set[str]], path: str) -> bool:
    return stem(path) in texts and decode(upload.files.get(path, b"")) in texts[stem(path)]


@functools.lru_cache(maxsize=8)
def _texts(paths: tuple[Path, ...]) -> dict[str, set[str]]:
    texts: dict[str, set[str]] = {}
    for path in paths:
        texts.setdefault(path.stem, set()).add(decode(path.read_bytes()))
    return texts
