"""The Python files of an upload: what they define, and the ways to call a part."""

import ast
import functools
import itertools
import re
from collections.abc import Collection, Iterator, Mapping

from grader.program import Entry, Program, PythonProgram, Reading
from grader.rubric.model import Exercise, Part
from grader.rubric.schema import GradientForm, Language
from grader.rubric.wording import plain
from grader.submission.arguments import bound
from grader.submission.definitions import Definition, Prepared
from grader.submission.effort import checkpoint
from grader.submission.gradients import second_function
from grader.submission.paths import folder
from grader.submission.python_file import OURS, PythonFile, Statement
from grader.submission.python_imports import Imports, Library
from grader.submission.python_slice import Replacement, Slice, module_key

# It starts with a literal because that is scanned for many times faster than `^`.
_DEFINED_NAME = re.compile(
    r"\n(?:[ \t]*+def[ \t]++(\w+)|(\w++)[ \t]*+(?::[^=\n]*+)?=[^=\n]|from .* as (\w+))"
)
_MAKES_MATRIX = re.compile(r"^[^#\n]*?[.=] ?(?:asmatrix|matrix|mat)\(", re.MULTILINE)
_MATRIX_CALL = re.compile(r"mat(?:rix)?\(")
_MAX_VARIED_VECTORS = 3

Layout = tuple[frozenset[int], bool]
"""Which vectors are columns, and whether arrays are matrices."""


class PythonSources:
    language: Language = "python"

    def __init__(
        self, files: Mapping[str, bytes], exercise: Exercise, taken: Collection[str]
    ) -> None:
        """`taken` holds the plain names of the whole course's parts."""
        self._exercise, self._taken, self._library = exercise, taken, Library(files)
        self.unread = self._library.unread
        self.names: Mapping[str, Collection[str]] = {
            path: {name for _, text in cells for name in _defined_names(text)}
            for path, cells in self._library.cells.items()
        }

    def _file(self, path: str) -> PythonFile:
        file = self._library.file(path)
        assert file is not None
        return file

    def definitions(self, path: str, name: str) -> list[Definition]:
        return self._file(path).definitions(name)

    def locate(self, program: Program, file: str, line: int) -> tuple[str, str]:
        assert isinstance(program, PythonProgram)
        # The child names the file, so it could name any.
        own = file in program.modules and file in self._library.cells
        return self._file(file).locate(line) if own else ("", "")

    def prepare(
        self,
        part: Part,
        chosen: Mapping[str, Definition],
        shapes: tuple[int, ...],
        models: Collection[str] = (),
    ) -> Prepared:
        main, exercise = chosen[part.name], self._exercise
        replaced = dict(each for name in models for each in self._models(name, chosen.get(name)))
        graded = {definition.path for definition in chosen.values()}
        imports = Imports(self._library, exercise, part, graded, replaced)
        code = Slice(imports, imports.replacement)
        entries = self._entries(code, part, main)
        layouts = _layouts(exercise.accept.vectors, shapes, self._uses_matrices(main))
        helpers = {plain(name): name for name in exercise.helpers_of(part)}
        helpers |= {plain(chosen[name].name): name for name in helpers.values() if name in chosen}
        reached = [
            (helpers[plain(name)], path)
            for path, name in code.reached
            if plain(name) in helpers and not path.startswith(OURS)
        ]
        return Prepared(
            PythonProgram(code.modules(), entries, len(part.outputs)),
            [Reading(form, *layout) for form in entries for layout in layouts],
            bound(main, part, exercise.accept).describe(part),
            mentions={helper for helper, _ in reached},
            leans_on={h for h, path in reached if h not in chosen or chosen[h].path == path},
            forbidden=[n for n in part.spec.forbid if _uses(code.students_statements(), n)],
        )

    def _entries(
        self, code: Slice, part: Part, main: Definition
    ) -> dict[GradientForm, tuple[Entry, ...]]:
        entry = self._entry(code, part, main)
        if bound(main, part, self._exercise.accept).flag:
            return {"flag": (entry,)}
        entries: dict[GradientForm, tuple[Entry, ...]] = {}
        if second := self._second_function(part, main):
            entries["second_function"] = entry, self._entry(code, part, second)
        if "together" in self._exercise.accept.gradient or not entries:
            entries["together"] = (entry,)
        return entries

    def _entry(self, code: Slice, part: Part, definition: Definition) -> Entry:
        binding = bound(definition, part, self._exercise.accept)
        code.add_function(self._file(definition.path), definition.name, definition.position)
        by_position = len(binding.inputs)
        if definition.parameters is not None:
            leading = itertools.takewhile(
                lambda each: each.name in binding.inputs and not each.keyword_only,
                definition.parameters,
            )
            by_position = len(list(leading))
        keywords = dict(list(binding.inputs.items())[by_position:])
        return definition.path, definition.name, binding.order[:by_position], keywords, binding.flag

    def _second_function(self, part: Part, main: Definition) -> Definition | None:
        accept, folders = self._exercise.accept, self._folders_called(main)
        return second_function(self, part, accept, main, self._taken, folders)

    def _folders_called(self, main: Definition) -> Iterator[str]:
        """A cost that wraps one from another folder has its gradient there too."""
        file = self._file(main.path)
        for name in file.statements[main.position].facts.later:
            for index in file.bindings.get(name, ()):
                checkpoint()
                node = file.statements[index].node
                key = module_key(node) if isinstance(node, ast.ImportFrom) else name
                if module := self._library.module(main.path, key):
                    yield folder(module)

    def _models(self, name: str, own: Definition | None) -> Iterator[tuple[str, Replacement]]:
        """A helper's model version, under each name and argument order that the student uses."""
        helper = self._exercise.parts[name]
        path = f"{OURS}{self._exercise.model_folder('python') / name}.py"
        yield plain(name), Replacement(path, name)
        if own and own.parameters is not None:
            second = self._second_function(helper, own)
            for output, each in [(0, own), (1, second)] if second else [(None, own)]:
                inputs = bound(each, helper, self._exercise.accept).inputs
                yield plain(each.name), Replacement(path, name, inputs, output)

    def _uses_matrices(self, main: Definition) -> bool:
        """Only then is `np.matrix` tried, or a `*` written for `@` would pass as a product."""
        return main.path in self._matrix_files or (
            main.dedicated and folder(main.path) in map(folder, self._matrix_files)
        )

    @functools.cached_property
    def _matrix_files(self) -> set[str]:
        return {
            path
            for path, cells in self._library.cells.items()
            if any(_MATRIX_CALL.search(text) and _MAKES_MATRIX.search(text) for _, text in cells)
        }


def _defined_names(text: str) -> Iterator[str]:
    for match in _DEFINED_NAME.finditer(f"\n{text}"):
        checkpoint()
        yield match[match.lastindex or 0]


@functools.lru_cache(maxsize=256)
def _layouts(accepted: tuple[str, ...], shapes: tuple[int, ...], matrices: bool) -> list[Layout]:
    vectors = [index for index, dimensions in enumerate(shapes) if dimensions == 1]
    sizes = range(1, len(vectors) + 1) if len(vectors) <= _MAX_VARIED_VECTORS else [len(vectors)]
    some = [frozenset(c) for n in reversed(sizes) for c in itertools.combinations(vectors, n)]
    matrices = matrices or accepted == ("matrix",)
    styles = {
        "flat": [(frozenset[int](), False)],
        "column": [(columns, False) for columns in some],
        "matrix": [(columns, True) for columns in (*some, frozenset[int]()) if matrices],
    }
    return [layout for style in accepted for layout in styles[style]] or styles["flat"]


def _uses(statements: list[Statement], forbidden: str) -> bool:
    """Whether the code imports or names a module or function such as `scipy.optimize`."""
    own = {name for statement in statements if statement.defines for name in statement.binds}
    words = set[str]()
    for facts in (statement.facts for statement in statements):
        words |= facts.attributes | (facts.later - own)
        for node in facts.imports:
            module = node.module or "" if isinstance(node, ast.ImportFrom) else ""
            words.update(*(f"{module}.{alias.name}".split(".") for alias in node.names))
    return words.issuperset(forbidden.split("."))
