"""Which function in an upload is the student's answer to a part. No code is run to decide."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from grader.rubric.model import Course, Exercise, Part
from grader.rubric.wording import plain
from grader.submission.arguments import bind
from grader.submission.definitions import Definition, Sources
from grader.submission.effort import checkpoint
from grader.submission.names import Lead, NameIndex, likeness, part_names
from grader.submission.paths import folder, is_renamed, stem

# What a starter calls while computing nothing.
_IDLE_CALLS = """size length numel rows columns len shape zeros ones zeros_like empty array asarray
    astype copy range append concatenate column_stack hstack reshape ravel flatten tuple list
    print format disp fprintf error NotImplementedError"""
_IDLE = frozenset(map(plain, _IDLE_CALLS.split()))


@dataclass
class Choice:
    definition: Definition | None
    untouched: bool = False
    absence: str = ""
    """Why there is no definition."""
    flags: list[str] = field(default_factory=list)

    @property
    def started(self) -> bool:
        return self.definition is not None and not self.untouched


class Chooser:
    def __init__(
        self, sources: Sources, course: Course, exercise: Exercise, is_ours: Callable[[str], bool]
    ) -> None:
        """`is_ours` tells whether a file is a copy of one that we hand out."""
        self._sources, self._exercise, self._is_ours = sources, exercise, is_ours
        self._index = NameIndex(sources.names, course, exercise)
        self._idle = _IDLE | part_names(course)
        self._stand_ins = {path.stem for path in exercise.stand_ins}
        self._misfits: dict[str, Definition] = {}
        self._shared: set[Definition] = set()
        self._in_file: dict[str, set[str]] = defaultdict(set)
        self._in_folder: dict[str, set[str]] = defaultdict(set)
        self._dedicated_in_folder: dict[str, set[str]] = defaultdict(set)
        self._fitting = {name: self._find(part) for name, part in exercise.parts.items()}

    def _find(self, part: Part) -> list[Definition]:
        """The functions under the surest name that can take the part's inputs."""
        for tier, leads in enumerate(self._index.tiers(part)):
            fitting = {}
            for lead, each in self._definitions(leads):
                if tier and each.parameters is None:
                    # `loss = J` is a variable. Only the part's own name makes it worth a call.
                    continue
                if bind(each.parameters, part, self._exercise.accept):
                    fitting[each.path, each.position] = each
                    self._note(lead, each, part)
                elif not lead.shared:
                    self._misfits.setdefault(part.name, each)
            if fitting:
                return list(fitting.values())
        return []

    def _definitions(self, leads: Iterable[Lead]) -> Iterable[tuple[Lead, Definition]]:
        for lead in leads:
            for each in self._sources.definitions(lead.path, lead.name):
                checkpoint()
                yield lead, each

    def _note(self, lead: Lead, definition: Definition, part: Part) -> None:
        if lead.shared:
            self._shared.add(definition)
            return
        self._in_file[lead.path].add(part.name)
        self._in_folder[folder(lead.path)].add(part.name)
        if definition.dedicated:
            self._dedicated_in_folder[folder(lead.path)].add(part.name)

    def _neighbours(self, definition: Definition, part: Part) -> set[str]:
        """The other parts in the same file, or in the same folder where files hold one each."""
        near = self._in_folder if definition.dedicated else self._dedicated_in_folder
        return (self._in_file[definition.path] | near[folder(definition.path)]) - {part.name}

    def choose(self, part: Part) -> Choice:
        neighbours = {each: self._neighbours(each, part) for each in self._fitting[part.name]}
        likely = [each for each, near in neighbours.items() if near or each not in self._shared]
        markers = (lead for name in part.spec.handed_out_with for lead in self._index.named(name))
        marked = {folder(lead.path) for lead in markers}
        own = [each for each in likely if not self._handed_out(each, marked, neighbours[each])]
        if not own:
            return self._absent(part, likely)
        home = max((neighbours[each] for each in own), key=len)

        def rank(each: Definition) -> tuple[object, ...]:
            checkpoint()
            beside = len(neighbours[each]) == len(home) or bool(neighbours[each] & home)
            return (
                not beside,
                stem(each.path) in self._stand_ins,
                self._untouched(each),
                each in self._shared,
                each.secondary,
                not each.dedicated and part.name in self._dedicated_in_folder[folder(each.path)],
                -len(neighbours[each]),
                -likeness(each.name, part.name),
            )

        ranks = {each: rank(each) for each in own}
        top = min(ranks.values())
        best, *equals = sorted((each for each in own if ranks[each] == top), key=_plainest)
        untouched = self._untouched(best)
        return Choice(best, untouched, flags=[] if untouched else self._doubts(part, best, equals))

    def _untouched(self, definition: Definition) -> bool:
        return definition.calls is not None and self._idle.issuperset(map(plain, definition.calls))

    def _handed_out(self, definition: Definition, marked: set[str], neighbours: set[str]) -> bool:
        if self._is_ours(definition.path):
            return True
        is_helper = definition.dedicated or stem(definition.path) in self._stand_ins
        return is_helper and len(neighbours) < 2 and folder(definition.path) in marked

    def _doubts(self, part: Part, best: Definition, equals: list[Definition]) -> list[str]:
        doubts = []
        # Within a file the last definition stands, as it does when the file is run.
        last = {each.path: each for each in reversed(equals) if each.path != best.path}
        code = best.code() if last else ""
        for rival in reversed(last.values()):
            checkpoint()
            if rival.code() != code:
                doubts.append(
                    f"{part.name} differs between {best.path} and {rival.path}, "
                    "which are equally likely. The first was graded."
                )
                break
        binding = bind(best.parameters, part, self._exercise.accept)
        if binding and binding.guessed:
            doubts.append(f"The parameters' names leave the argument order of {part.name} unclear.")
        return doubts

    def _absent(self, part: Part, handed_out: list[Definition]) -> Choice:
        if handed_out:
            copy = f"{handed_out[0].path} is a copy that the course hands out"
            return Choice(
                None,
                absence=f"{copy}, so it does not count as your {part.name}.",
                flags=[f"{copy}, and the upload has no other {part.name}."],
            )
        if other := self._misfits.get(part.name):
            parameters = ", ".join(each.name for each in other.parameters or ())[:200]
            theirs = f"{other.path} has {other.name}({parameters})"
            return Choice(None, absence=f"{theirs}, which cannot be called as {part.call}.")
        return Choice(None)


def _plainest(definition: Definition) -> tuple[object, ...]:
    path = definition.path
    return is_renamed(path), path.count("/"), len(path), path, -definition.position
