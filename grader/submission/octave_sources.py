"""The Octave files of an upload: what they define, and which of them a function needs."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.program import OctaveProgram, Program, Reading
from grader.rubric.model import Exercise, Part
from grader.rubric.schema import Language
from grader.rubric.wording import plain
from grader.submission.arguments import bind
from grader.submission.definitions import Definition, Prepared, decode, distance, is_renamed, stem
from grader.submission.octave_file import DECLARED_NAME, OctaveFile

Piece = tuple[str, int | None]
"""A file, and a function in it; None for a whole script."""

_MAX_FILES = 200


@functools.lru_cache(maxsize=256)
def _our_file(path: Path) -> tuple[bytes, set[str]]:
    """The mark tells the driver that an error's place is not in the student's code."""
    file = OctaveFile(path.read_bytes())
    return b"%supplied\n" + file.runnable(None), file.words(None)


class OctaveSources:
    language: Language = "octave"

    def __init__(self, files: Mapping[str, bytes], exercise: Exercise) -> None:
        self._contents, self._exercise = files, exercise
        self._files: dict[str, OctaveFile] = {}
        self._origins: dict[tuple[str, bytes], str] = {}
        self.names: Mapping[str, Collection[str]] = {
            path: {stem(path), *DECLARED_NAME.findall(decode(content))}
            for path, content in files.items()
        }
        self._holders: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, names in self.names.items():
            for name in sorted(names):
                self._holders[name.lower()].append((path, name))

    def _file(self, path: str) -> OctaveFile:
        if path not in self._files:
            self._files[path] = OctaveFile(self._contents[path])
        return self._files[path]

    def definitions(self, path: str, name: str) -> list[Definition]:
        file = self._file(path)
        found = []
        for index, function in enumerate(file.functions):
            primary = index == 0 and not file.is_script
            if function.name == name or (primary and stem(path) == name):
                code = functools.partial(file.normal_code, index)
                secondary = not file.is_script and not (
                    primary and plain(stem(path)) == plain(name)
                )
                calls = file.idle_calls(index)
                found.append(
                    Definition(
                        "octave", path, name, index, function.parameters, calls, code, secondary
                    )
                )
        return found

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
        binding = bind(main.parameters, part, exercise.accept)
        assert binding is not None
        helpers = {name: name for name in exercise.helpers_of(part)}
        helpers |= {chosen[name].name: name for name in list(helpers) if name in chosen}
        ours = {path.stem: path for path in exercise.supplied if path.suffix == ".m"}
        ours |= {
            word: exercise.model_folder("octave") / f"{name}.m"
            for word, name in helpers.items()
            if name in models
        }
        stand_ins = {path.stem: path for path in exercise.stand_ins if path.suffix == ".m"}
        entry = main.name if re.fullmatch(r"[A-Za-z]\w*", main.name, re.ASCII) else part.name
        for table in (ours, stand_ins):
            table.pop(part.name, None)

        files: dict[str, bytes] = {}
        declared = self._file(main.path).functions[main.position].outputs
        outputs = max(
            1, min(len(part.outputs), len(part.outputs) if declared is None else declared)
        )
        prepared = Prepared(
            OctaveProgram(files, entry, binding.order, outputs), [Reading()], binding.describe(part)
        )
        waiting, seen, operators = [(entry, main.path)], {entry}, set[str]()
        for word, caller in waiting:
            piece: Piece | None = (main.path, main.position)
            if word != entry:
                piece = None if word in ours else self._helper(word, caller, chosen)
            if word in helpers:
                prepared.mentions.add(helpers[word])
                graded = chosen.get(helpers[word])
                if word not in ours and (piece is None or (graded and graded.path == piece[0])):
                    prepared.leans_on.add(helpers[word])
            if piece:
                file = self._file(piece[0])
                content, words = file.runnable(piece[1]), file.words(piece[1])
                files[f"{word}.far" if distance(caller, piece[0]) else f"{word}.m"] = content
                self._origins[word, content] = caller = piece[0]
                operators.update(file.dropped_operators)
                prepared.forbidden += [name for name in part.spec.forbid if name in words]
            elif path := ours.get(word) or stand_ins.get(word):
                files[f"{word}.m"], words = _our_file(path)
                words = words & {*ours, *stand_ins, *helpers}
            else:
                continue
            if len(files) < _MAX_FILES:
                waiting += [(each, caller) for each in sorted(words - seen)]
                seen |= words
        prepared.notes = [
            f"Newer versions of Octave reject `{old}`, so it was read as `{old[1].replace('*', '^')}`."
            for old in sorted(operators)
        ]
        return prepared

    def _helper(self, word: str, caller: str, chosen: Mapping[str, Definition]) -> Piece | None:
        """The function that a name means: in the caller's file, then beside it, then nearest."""
        graded = {(definition.path, definition.position) for definition in chosen.values()}
        ranked = []
        for path, name in self._holders.get(word.lower(), ()):
            steps = distance(caller, path)
            for each in self.definitions(path, name):
                # A sub-function is private to its file, unless it is itself a graded part.
                private = each.position and each.secondary and path != caller
                piece = (path, each.position)
                if not private or piece in graded:
                    rank = (
                        path != caller,
                        steps > 0,
                        piece not in graded,
                        name != word,
                        each.secondary,
                        steps,
                        is_renamed(path),
                        -each.position,
                    )
                    ranked.append((rank, piece))
            if not steps and stem(path) == word and not self._file(path).functions:
                return path, None
        return min(ranked)[1] if ranked else None


def share_files(prepared: Collection[Prepared]) -> None:
    """Give parts one set of files where no name clashes, so that they can share a child."""
    groups: list[dict[str, bytes]] = []
    for each in prepared:
        if isinstance(program := each.program, OctaveProgram):
            for group in groups:
                names = {name.partition(".")[0]: (name, content) for name, content in group.items()}
                if all(
                    names.get(item[0].partition(".")[0], item) == item
                    for item in program.files.items()
                ):
                    break
            else:
                groups.append(group := {})
            group.update(program.files)
            each.program = OctaveProgram(group, program.function, program.order, program.outputs)
