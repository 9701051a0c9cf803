"""Putting gathered Octave files together as programs for a child to run."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.program import OctaveProgram
from grader.rubric.model import Part
from grader.rubric.schema import Accept
from grader.submission.arguments import bound
from grader.submission.definitions import Definition, Prepared


def paired(
    files: dict[str, bytes], part: Part, entries: Mapping[str, Definition], accept: Accept
) -> OctaveProgram:
    """A program that takes each output from a function of its own."""
    name = f"grader_{part.name}"
    lines = ["%supplied", f"function varargout = {name}(varargin)"]
    for number, (word, definition) in enumerate(entries.items(), 1):
        order = " ".join(str(index + 1) for index in bound(definition, part, accept).order)
        lines.append(f"varargout{{{number}}} = {word}(varargin{{[{order}]}});")
    files = {**files, f"{name}.m": "\n".join([*lines, "end\n"]).encode()}
    return OctaveProgram(files, name, tuple(range(len(part.inputs))), len(entries))


def share_files(prepared: Collection[Prepared]) -> None:
    """Give parts one set of files where no name clashes, so that they can share a child."""
    groups: list[dict[str, bytes]] = []
    for each in prepared:
        if isinstance(program := each.program, OctaveProgram):
            group = next((group for group in groups if _agree(group, program.files)), None)
            if group is None:
                groups.append(group := {})
            group.update(program.files)
            each.program = replace(program, files=group)


def _agree(some: Mapping[str, bytes], others: Mapping[str, bytes]) -> bool:
    by_function = {name.partition(".")[0]: (name, content) for name, content in some.items()}
    return all(by_function.get(item[0].partition(".")[0], item) == item for item in others.items())
