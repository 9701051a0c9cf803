"""Which function in an upload is the student's answer to a part. No code is run to decide."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from grader.rubric.model import Exercise, Part
from grader.rubric.wording import plain
from grader.submission.arguments import bind
from grader.submission.definitions import Definition, Sources, folder, is_renamed, stem

# What a starter calls while computing nothing.
_IDLE_CALLS = frozenset(
    plain(name)
    for name in [
        "size",
        "length",
        "numel",
        "rows",
        "columns",
        "len",
        "shape",
        "zeros",
        "ones",
        "zeros_like",
        "empty",
        "array",
        "asarray",
        "copy",
        "range",
        "append",
        "concatenate",
        "column_stack",
        "hstack",
        "reshape",
        "ravel",
        "flatten",
        "print",
        "disp",
        "fprintf",
        "error",
        "NotImplementedError",
        "tuple",
        "list",
    ]
)
_TYPO_LIKENESS = 0.9


@dataclass
class Choice:
    definition: Definition | None
    untouched: bool = False
    absence: str = ""
    """Why there is no definition."""
    flags: list[str] = field(default_factory=list)


class Chooser:
    def __init__(
        self, sources: Sources, exercise: Exercise, taken: Collection[str], copies: Collection[str]
    ) -> None:
        """`taken` has the course's plain part names; `copies` the files that we handed out."""
        self._sources, self._exercise, self._taken, self._copies = sources, exercise, taken, copies
        self._holders: dict[str, list[tuple[str, str]]] = {}
        for path, names in sources.names.items():
            for name in sorted(names):
                self._holders.setdefault(plain(name), []).append((path, name))
        self._named = {name: self._by_name(part) for name, part in exercise.parts.items()}
        self._fitting = {
            name: [
                each for each in self._named[name] if bind(each.parameters, part, exercise.accept)
            ]
            for name, part in exercise.parts.items()
        }

    def _by_name(self, part: Part) -> list[Definition]:
        def definitions(spellings: Collection[str]) -> list[Definition]:
            holders = [each for spelling in spellings for each in self._holders.get(spelling, ())]
            if self._exercise.accept.names == "exact":
                holders = [(path, name) for path, name in holders if name == part.name]
            found = (each for holder in holders for each in self._sources.definitions(*holder))
            return list({(each.path, each.position): each for each in found}.values())

        return definitions([*map(plain, part.spec.also_called), plain(part.name)]) or definitions(
            difflib.get_close_matches(
                plain(part.name), self._holders.keys() - self._taken, cutoff=_TYPO_LIKENESS
            )
        )

    def choose(self, part: Part) -> Choice:
        fitting = self._fitting[part.name]
        neighbours = {each: self._neighbours(each, part) for each in fitting}
        own = [each for each in fitting if not self._handed_out(each, part, neighbours[each])]
        if not own:
            return self._absent(part, fitting)
        home = max((neighbours[each] for each in own), key=len)

        def rank(each: Definition) -> tuple[object, ...]:
            beside = len(neighbours[each]) == len(home) or bool(neighbours[each] & home)
            return (
                not beside,
                plain(each.name) != plain(part.name),
                each.secondary,
                not _is_dedicated(each)
                and any(_is_dedicated(o) and folder(o.path) == folder(each.path) for o in own),
                self._untouched(each),
                -len(neighbours[each]),
            )

        # Within a file the last definition stands, as it does when the file is run.
        ordered = sorted(
            own,
            key=lambda d: (
                rank(d),
                is_renamed(d.path),
                d.path.count("/"),
                len(d.path),
                d.path,
                -d.position,
            ),
        )
        best = ordered[0]
        rivals = [
            d
            for d in ordered
            if d.path != best.path and rank(d) == rank(best) and d.code() != best.code()
        ]
        choice = Choice(best, self._untouched(best))
        if rivals and not choice.untouched:
            choice.flags.append(
                f"{part.name} differs between {best.path} and {rivals[0].path}, which are equally likely. The first was graded."
            )
        binding = bind(best.parameters, part, self._exercise.accept)
        if binding and binding.guessed:
            choice.flags.append(
                f"The parameters' names leave the argument order of {part.name} unclear."
            )
        return choice

    def _untouched(self, definition: Definition) -> bool:
        if definition.calls is None:
            return False
        return all(
            plain(name) in _IDLE_CALLS or plain(name) in self._taken for name in definition.calls
        )

    def _neighbours(self, definition: Definition, part: Part) -> set[str]:
        """The other parts in the same file, or in the same folder where files hold one each."""
        return {
            name
            for name, others in self._fitting.items()
            for other in others
            if name != part.name
            and (
                other.path == definition.path
                or (folder(other.path) == folder(definition.path) and _is_dedicated(definition))
            )
        }

    def _handed_out(self, definition: Definition, part: Part, neighbours: set[str]) -> bool:
        if definition.path in self._copies:
            return True
        stand_in = stem(definition.path) in (path.stem for path in self._exercise.stand_ins)
        if len(neighbours) > 1 or not (stand_in or _is_dedicated(definition)):
            return False
        markers = (self._holders.get(plain(name), ()) for name in part.spec.handed_out_with)
        return any(folder(path) == folder(definition.path) for each in markers for path, _ in each)

    def _absent(self, part: Part, handed_out: list[Definition]) -> Choice:
        if handed_out:
            reason = f"{handed_out[0].path} is a copy that the course hands out, so it does not count as your {part.name}."
            return Choice(None, absence=reason, flags=[reason.replace("your", "the student's")])
        if misfits := self._named[part.name]:
            other = misfits[0]
            theirs = f"{other.name}({', '.join(each.name for each in other.parameters or ())})"
            return Choice(
                None, absence=f"{other.path} has {theirs}, which cannot be called as {part.call}."
            )
        return Choice(None)


def _is_dedicated(definition: Definition) -> bool:
    """It has a file to itself, named after it."""
    return plain(stem(definition.path)) == plain(definition.name)


def started(choices: Mapping[str, Choice]) -> int:
    return sum(bool(each.definition) and not each.untouched for each in choices.values())
