"""Matching a function's parameters to a part's inputs, by their names alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from grader.rubric.model import Part
from grader.rubric.schema import Accept
from grader.rubric.wording import plain
from grader.submission.definitions import Definition, Parameter

_MAX_SPARE_PARAMETERS = 20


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
        words = [f"gradient behind {self.flag}=True"] if self.flag else []
        if self.order != tuple(sorted(self.order)):
            order = ", ".join(part.inputs[index] for index in self.order)
            words.insert(0, f"arguments in the order ({order})")
        return words


def bind(parameters: Sequence[Parameter] | None, part: Part, accept: Accept) -> Binding | None:
    """None where the function cannot take the part's inputs."""
    if parameters is None:
        return Binding({name: index for index, name in enumerate(part.inputs)})
    if not len(part.inputs) <= len(parameters) <= len(part.inputs) + _MAX_SPARE_PARAMETERS:
        return None
    if tuple(each.name.rstrip("_") for each in parameters) == part.inputs:
        return Binding({each.name: index for index, each in enumerate(parameters)})
    flag = None
    if "flag" in accept.gradient and any(output.gradient_of for output in part.outputs):
        spare = (p for i, p in enumerate(parameters) if p.optional or i >= len(part.inputs))
        flag = next((each.name for each in spare if "grad" in each.name.lower()), None)
    usable = [each for each in parameters if each.name != flag]
    named = _by_name(usable, part, accept) if accept.argument_order == "by_name" else {}
    return _complete(named, usable, part, flag) or _complete({}, usable, part, flag)


def bound(definition: Definition, part: Part, accept: Accept) -> Binding:
    """For a function that is known to fit."""
    binding = bind(definition.parameters, part, accept)
    assert binding is not None
    return binding


def strangeness(parameters: Sequence[Parameter] | None, part: Part) -> int:
    """How far a signature that can take the part's inputs is from the handout's, order aside."""
    names = {plain(each.name) for each in parameters or ()}
    return len(names.symmetric_difference(map(plain, part.inputs)))


def _complete(
    named: dict[str, int], parameters: Sequence[Parameter], part: Part, flag: str | None
) -> Binding | None:
    """The inputs that no name claims go to the remaining parameters, in order."""
    unnamed = [index for index in range(len(part.inputs)) if index not in named.values()]
    free = sorted((each for each in parameters if each.name not in named), key=lambda p: p.optional)
    if len(free) < len(unnamed) or not all(each.optional for each in free[len(unnamed) :]):
        return None
    taken = named | {each.name: index for each, index in zip(free, unnamed, strict=False)}
    inputs = {each.name: taken[each.name] for each in parameters if each.name in taken}
    unusual = list(inputs.values()) != sorted(inputs.values())
    return Binding(inputs, flag, guessed=unusual and len(unnamed) > 1)


def _by_name(parameters: Sequence[Parameter], part: Part, accept: Accept) -> dict[str, int]:
    """The same name first, then another case style, then a synonym that fits one parameter."""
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
