"""Matching a function's parameters to a part's inputs, by their names alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from grader.rubric.model import Part
from grader.rubric.schema import Accept
from grader.rubric.wording import plain
from grader.submission.definitions import Parameter


@dataclass(frozen=True)
class Binding:
    inputs: dict[str, int]
    """For each parameter that gets one, in the function's order, the index of its input."""
    flag: str | None = None
    """A parameter that asks for the gradient."""
    guessed: bool = False
    """The names show that the order is unusual, but not all of it."""

    @property
    def order(self) -> tuple[int, ...]:
        return tuple(self.inputs.values())

    def describe(self, part: Part) -> list[str]:
        if self.order == tuple(sorted(self.order)):
            return []
        return [f"arguments in the order ({', '.join(part.inputs[i] for i in self.order)})"]


def bind(parameters: Sequence[Parameter] | None, part: Part, accept: Accept) -> Binding | None:
    """None where the function cannot take the part's inputs."""
    if parameters is None:
        return Binding({name: index for index, name in enumerate(part.inputs)})
    flag = None
    if "flag" in accept.gradient and any(output.gradient_of for output in part.outputs):
        extra = parameters[len(part.inputs) :]
        flag = next((each.name for each in extra if "grad" in each.name.lower()), None)
    usable = [each for each in parameters if each.name != flag]
    taken = _by_name(usable, part, accept) if accept.argument_order == "by_name" else {}
    unnamed = [index for index in range(len(part.inputs)) if index not in taken.values()]
    free = sorted((each for each in usable if each.name not in taken), key=lambda p: p.optional)
    if len(free) < len(unnamed) or not all(each.optional for each in free[len(unnamed) :]):
        return None
    taken |= {each.name: index for each, index in zip(free, unnamed, strict=False)}
    inputs = {each.name: taken[each.name] for each in usable if each.name in taken}
    unusual = list(inputs.values()) != sorted(inputs.values())
    return Binding(inputs, flag, guessed=unusual and len(unnamed) > 1)


def _by_name(parameters: Sequence[Parameter], part: Part, accept: Accept) -> dict[str, int]:
    """The same name first, then another case style, then a synonym that fits one parameter."""
    if tuple(each.name.rstrip("_") for each in parameters) == part.inputs:
        return {each.name: index for index, each in enumerate(parameters)}
    taken: dict[str, int] = {}
    for rule in range(3):
        for index, name in enumerate(part.inputs):
            patterns = ([name], [plain(name)], map(plain, accept.synonyms.get(name, ())))[rule]
            fitting = {
                each.name
                for pattern in patterns
                for each in parameters
                if each.name not in taken
                and fnmatchcase(plain(each.name) if rule else each.name, pattern)
            }
            if len(fitting) == 1 and index not in taken.values():
                taken[fitting.pop()] = index
    return taken
