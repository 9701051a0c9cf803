"""The Octave files of an upload: what they define, and which of them a function needs."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.program import OctaveProgram, Program, Reading
from grader.rubric.model import Exercise, Part
from grader.rubric.schema import Language
from grader.rubric.wording import plain
from grader.submission.arguments import bound
from grader.submission.definitions import Definition, Prepared
from grader.submission.effort import checkpoint
from grader.submission.gradients import second_function
from grader.submission.octave_file import OctaveFile, declared_names
from grader.submission.octave_programs import paired
from grader.submission.paths import distance, is_renamed, stem

Place = tuple[str, int]
"""A file, and the position of a function in it."""

_WHOLE_SCRIPT = -1
_MAX_FILES = 200
_MAX_BYTES = 4 << 20
_IDENTIFIER = re.compile(r"[A-Za-z]\w*", re.ASCII)


@dataclass
class _Gathered:
    """The files that one function needs."""

    files: dict[str, bytes] = field(default_factory=dict)
    homes: dict[str, str | None] = field(default_factory=dict)
    """For each name that the code holds, the student's file that defines it."""
    students_words: set[str] = field(default_factory=set)


@functools.lru_cache(maxsize=256)
def _our_file(path: Path) -> tuple[bytes, set[str]]:
    """The mark tells the driver that an error's place is not in the student's code."""
    file = OctaveFile(path.read_bytes())
    return b"%supplied\n" + file.runnable(None), file.words(None)


class OctaveSources:
    language: Language = "octave"

    def __init__(
        self, files: Mapping[str, bytes], exercise: Exercise, taken: Collection[str]
    ) -> None:
        """`taken` holds the plain names of the whole course's parts."""
        self._contents, self._exercise, self._taken = files, exercise, taken
        self.unread: list[str] = []
        self._files: dict[str, OctaveFile] = {}
        self._origins: dict[tuple[str, bytes], str] = {}
        self.names: Mapping[str, Collection[str]] = {
            path: {stem(path), *declared_names(content)} for path, content in files.items()
        }
        self._holders: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, names in self.names.items():
            checkpoint()
            for name in sorted(names):
                self._holders[name.lower()].append((path, name))

    def _file(self, path: str) -> OctaveFile:
        if path not in self._files:
            self._files[path] = OctaveFile(self._contents[path])
        return self._files[path]

    def definitions(self, path: str, name: str) -> list[Definition]:
        file = self._file(path)
        indices = set(file.positions.get(name, ()))
        if file.functions and file.is_primary(0) and stem(path) == name:
            indices.add(0)
        return [self._definition(path, name, index) for index in sorted(indices)]

    def _definition(self, path: str, name: str, index: int) -> Definition:
        checkpoint()
        file = self._file(path)
        function = file.functions[index]
        in_script = file.is_script and not function.anonymous
        found = in_script or (file.is_primary(index) and plain(stem(path)) == plain(name))
        return Definition(
            "octave",
            path,
            name,
            index,
            function.parameters,
            file.callees(index),
            functools.partial(file.normal_code, index),
            computes=file.computes(index),
            secondary=not found,
            gives_several=function.outputs is None or function.outputs > 1,
        )

    def locate(self, program: Program, file: str, line: int) -> tuple[str, str]:
        assert isinstance(program, OctaveProgram)
        name = file.rpartition("/")[2].removesuffix(".m")
        content = program.files.get(f"{name}.m") or program.files.get(f"{name}.far", b"")
        path = self._origins.get((name, content))
        lines = self._file(path).original.split("\n") if path else []
        return (f"{path}:{line}", lines[line - 1].strip()) if 0 < line <= len(lines) else ("", "")

    def prepare(
        self,
        part: Part,
        chosen: Mapping[str, Definition],
        shapes: tuple[int, ...],
        models: Collection[str] = (),
    ) -> Prepared:
        main, exercise = chosen[part.name], self._exercise
        binding = bound(main, part, exercise.accept)
        helpers = {name: name for name in exercise.helpers_of(part)}
        helpers |= {chosen[name].name: name for name in helpers if name in chosen}
        ours = _octave_files(exercise.supplied, part.name) | {
            word: exercise.model_folder("octave") / f"{name}.m"
            for word, name in helpers.items()
            if name in models
        }
        entry = main.name if _IDENTIFIER.fullmatch(main.name) else part.name
        stand_ins = _octave_files(exercise.stand_ins, part.name)
        entries = {entry: main}
        second = second_function(self, part, exercise.accept, main, self._taken)
        conventions = binding.describe(part)
        if second and _IDENTIFIER.fullmatch(second.name):
            entries[second.name] = second
            conventions.append(f"gradient from {second.name}()")
        found = self._gather(entries, chosen, ours, stand_ins, helpers)

        declared = self._file(main.path).functions[main.position].outputs
        outputs = len(part.outputs) if declared is None else min(declared, len(part.outputs))
        program = OctaveProgram(found.files, entry, binding.order, max(1, outputs))
        if len(entries) > 1:
            program = paired(found.files, part, entries, exercise.accept)
        mentioned = {word: name for word, name in helpers.items() if word in found.homes}
        graded = {name: definition.path for name, definition in chosen.items()}
        return Prepared(
            program,
            [Reading()],
            conventions,
            list(self._operator_notes(found)),
            mentions=set(mentioned.values()),
            leans_on={
                name
                for word, name in mentioned.items()
                if word not in ours and found.homes[word] in (None, graded.get(name))
            },
            forbidden=[name for name in part.spec.forbid if name in found.students_words],
        )

    def _gather(
        self,
        entries: Mapping[str, Definition],
        chosen: Mapping[str, Definition],
        ours: Mapping[str, Path],
        stand_ins: Mapping[str, Path],
        helpers: Collection[str],
    ) -> _Gathered:
        """Follow names from `entries`. `ours` replace the student's files; stand-ins fill gaps."""
        graded = {(each.path, each.position) for each in (*chosen.values(), *entries.values())}
        found = _Gathered(homes=dict.fromkeys(entries))
        waiting = [(word, definition.path) for word, definition in entries.items()]
        for word, caller in waiting:
            own = entries.get(word)
            if own is None and word not in ours and word.lower() in self._holders:
                own = self._helper(word, caller, graded)
            if own:
                file, index = self._file(own.path), self._extent(own, graded)
                # Octave would not find it there, so it must not hide one of Octave's functions.
                hidden = own.secondary or own.name != word or distance(caller, own.path)
                far = hidden and own.path != caller and (own.path, own.position) not in graded
                suffix = "far" if far else "m"
                content = found.files[f"{word}.{suffix}"] = file.runnable(index)
                self._origins[word, content] = found.homes[word] = caller = own.path
                words = file.words(index)
                found.students_words |= words
            elif path := ours.get(word) or stand_ins.get(word):
                found.files[f"{word}.m"], words = _our_file(path)
                words = words & {*ours, *stand_ins, *helpers}
            else:
                continue
            if len(found.files) >= _MAX_FILES or sum(map(len, found.files.values())) > _MAX_BYTES:
                break
            new = sorted(words - found.homes.keys())
            waiting += [(each, caller) for each in new]
            found.homes |= dict.fromkeys(new)
        return found

    def _extent(self, definition: Definition, graded: Collection[Place]) -> int | None:
        """A function file runs whole, unless it holds other parts, whose faults are their own."""
        file = self._file(definition.path)
        if definition.position == _WHOLE_SCRIPT:
            return None
        shared = any(path == definition.path and position for path, position in graded)
        return None if file.is_primary(definition.position) and not shared else definition.position

    def _helper(self, word: str, caller: str, graded: Collection[Place]) -> Definition | None:
        """The function that a name means: in the caller's file, then beside it, then nearest."""
        candidates = []
        for path, name in self._holders[word.lower()]:
            file = self._file(path)
            beside = stem(path) == word and not distance(caller, path)
            if beside and file.is_plain_script and word not in file.positions:
                # It runs among its caller's variables.
                return Definition("octave", path, word, _WHOLE_SCRIPT, None, frozenset(), str)
            candidates += [
                each
                for each in self.definitions(path, name)
                # A sub-function or an anonymous one is private to its file, unless it is graded.
                if not each.secondary
                or file.is_primary(each.position)
                or path == caller
                or (path, each.position) in graded
            ]
        return min(
            candidates,
            key=lambda each: (
                each.path != caller,
                distance(caller, each.path) > 0,
                (each.path, each.position) not in graded,
                each.name != word,
                each.secondary,
                distance(caller, each.path),
                is_renamed(each.path),
                -each.position,
            ),
            default=None,
        )

    def _operator_notes(self, found: _Gathered) -> Iterator[str]:
        files = (self._file(path) for path in found.homes.values() if path)
        for old in sorted({operator for file in files for operator in file.dropped_operators}):
            new = old[1:].replace("*", "^")
            yield f"Newer versions of Octave reject `{old}`, so it was read as `{new}`."


@functools.lru_cache(maxsize=256)
def _octave_files(paths: tuple[Path, ...], part_name: str) -> dict[str, Path]:
    """Our files by function name. One is withheld from the part that it implements."""
    return {path.stem: path for path in paths if path.suffix == ".m" and path.stem != part_name}
