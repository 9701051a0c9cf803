"""The Python files of an upload: what they define, what their imports mean, how to call them."""

import ast
import difflib
import functools
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.program import Entry, Program, PythonProgram, Reading
from grader.rubric.model import Exercise, Part
from grader.rubric.schema import GradientForm, Language
from grader.rubric.wording import plain
from grader.submission.arguments import Binding, bind
from grader.submission.definitions import Definition, Prepared, distance, folder, is_renamed, stem
from grader.submission.python_file import DEFINED_NAME, PythonFile, Statement
from grader.submission.python_slice import Replacement, Slice
from grader.submission.python_text import cells

_INSTALLED = frozenset({"numpy", "scipy", "pandas", "sklearn", "matplotlib"})
_GRADIENT_NAME = re.compile(r"grad|jac|deriv", re.IGNORECASE)
_MAX_VARIED_VECTORS = 3


@functools.lru_cache(maxsize=256)
def _our_file(path: str) -> PythonFile:
    return PythonFile(path, cells(path, Path(path[1:]).read_bytes()))


class PythonSources:
    language: Language = "python"

    def __init__(
        self, files: Mapping[str, bytes], exercise: Exercise, taken: Collection[str]
    ) -> None:
        """`taken` holds the plain names of the whole course's parts."""
        self.exercise, self._taken = exercise, taken
        self._cells = {path: cells(path, content) for path, content in files.items()}
        self._files: dict[str, PythonFile] = {}
        self.names: Mapping[str, Collection[str]] = {
            path: {"".join(groups) for _, text in texts for groups in DEFINED_NAME.findall(text)}
            for path, texts in self._cells.items()
        }
        self.modules: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self.modules[plain(stem(path))].append(path)

    def file(self, path: str) -> PythonFile | None:
        if path.startswith(":"):
            return _our_file(path)
        if path in self._cells and path not in self._files:
            self._files[path] = PythonFile(path, self._cells[path])
        return self._files.get(path)

    def definitions(self, path: str, name: str) -> list[Definition]:
        file = self.file(path)
        return file.definitions(name) if file else []

    def locate(self, program: Program, file: str, line: int) -> tuple[str, str]:
        source = self._files.get(file)
        if source is None or not 0 < line <= len(source.lines):
            return "", ""
        return source.place(line), source.lines[line - 1].strip()

    def prepare(
        self,
        part: Part,
        chosen: Mapping[str, Definition],
        shapes: tuple[int, ...],
        models: Collection[str] = (),
    ) -> Prepared:
        main, accept = chosen[part.name], self.exercise.accept
        binding = bind(main.parameters, part, accept)
        assert binding is not None
        imports = _Imports(self, part, chosen, models)
        code = Slice(imports, imports.replacement)
        entries: dict[GradientForm, tuple[Entry, ...]] = {}
        conventions = binding.describe(part)
        entry = self._entry(code, main, binding)
        if binding.flag:
            entries["flag"] = (entry,)
            conventions.append(f"gradient behind {binding.flag}=True")
        else:
            if second := self.second_function(part, main):
                entries["second_function"] = (entry, self._entry(code, *second))
            if "together" in accept.gradient or not entries:
                entries["together"] = (entry,)
        helpers = imports.helpers_by_name
        reached = [
            (helpers[plain(name)], path, at)
            for path, name, at in code.reached
            if plain(name) in helpers and not path.startswith(":")
        ]
        statements = code.students_statements()
        text = "\n".join(text for _, text in self._cells[main.path])
        return Prepared(
            PythonProgram(code.modules(), entries, len(part.outputs)),
            [
                Reading(form, columns, matrix)
                for form in entries
                for columns, matrix in _layouts(accept.vectors, shapes, text)
            ],
            conventions,
            mentions={helper for helper, _, _ in reached},
            leans_on={h for h, path, _ in reached if h not in chosen or chosen[h].path == path},
            forbidden=[name for name in part.spec.forbid if _uses(statements, name)],
        )

    def _entry(self, code: Slice, definition: Definition, binding: Binding) -> Entry:
        file = self._files[definition.path]
        code.add_function(file, definition.name, definition.position)
        by_position = len(binding.inputs)
        if definition.parameters is not None:
            leading = itertools.takewhile(
                lambda each: each.name in binding.inputs and not each.keyword_only,
                definition.parameters,
            )
            by_position = len(list(leading))
        keywords = dict(list(binding.inputs.items())[by_position:])
        return file.path, definition.name, binding.order[:by_position], keywords, binding.flag

    def second_function(self, part: Part, main: Definition) -> tuple[Definition, Binding] | None:
        """The function that gives the gradient, where the first gives only the cost."""
        accept = self.exercise.accept
        has_gradient = len(part.outputs) == 2 and part.outputs[1].gradient_of
        returns_pair = self._files[main.path].statements[main.position].facts.returns_pair
        if not has_gradient or returns_pair or "second_function" not in accept.gradient:
            return None
        fitting = [
            (definition, binding)
            for path, names in self.names.items()
            if folder(path) == folder(main.path)
            for name in sorted(names)
            if _GRADIENT_NAME.search(name) and name != main.name
            if path == main.path or plain(name) not in self._taken
            for definition in self.definitions(path, name)
            if definition.parameters and (binding := bind(definition.parameters, part, accept))
        ]

        def unlikeliness(candidate: tuple[Definition, Binding]) -> tuple[object, ...]:
            each = candidate[0]
            gap = each.position - main.position if each.path == main.path else 0
            likeness = difflib.SequenceMatcher(None, plain(each.name), plain(main.name)).ratio()
            spare = len(each.parameters or ()) - len(part.inputs)
            return (
                each.path != main.path,
                spare,
                "desc" in each.name.lower(),
                gap < 0,
                abs(gap),
                -likeness,
            )

        return min(fitting, key=unlikeliness, default=None)


class _Imports:
    """What imports and helper names stand for while one part is run."""

    def __init__(
        self,
        sources: PythonSources,
        part: Part,
        chosen: Mapping[str, Definition],
        models: Collection[str],
    ) -> None:
        self._sources, self._chosen = sources, chosen
        self.file = sources.file
        exercise = sources.exercise
        helpers = exercise.helpers_of(part)
        self.helpers_by_name = {plain(name): name for name in helpers}
        self.helpers_by_name |= {
            plain(chosen[name].name): name for name in helpers if name in chosen
        }

        def ours(paths: Collection[Path]) -> list[str]:
            python = [f":{path}" for path in paths if path.suffix == ".py"]
            # A supplied file is withheld from the part that it implements.
            return [p for p in python if plain(part.name) not in map(plain, _our_file(p).bindings)]

        self._supplied, self._stand_ins = ours(exercise.supplied), ours(exercise.stand_ins)
        self._model_files = {
            name: f":{exercise.model_folder('python') / name}.py" for name in helpers if models
        }
        self._models: dict[str, Replacement] = {}
        for name in models:
            self._add_model(exercise.parts[name])

    def _add_model(self, helper: Part) -> None:
        path, own = self._model_files[helper.name], self._chosen.get(helper.name)
        self._models[plain(helper.name)] = Replacement(path, helper.name)
        if own is None or own.language != "python" or own.parameters is None:
            return
        binding = bind(own.parameters, helper, self._sources.exercise.accept)
        assert binding is not None
        second = self._sources.second_function(helper, own)
        output = 0 if second else None
        self._models[plain(own.name)] = Replacement(path, helper.name, binding.inputs, output)
        if second:
            self._models[plain(second[0].name)] = Replacement(
                path, helper.name, second[1].inputs, 1
            )

    def replacement(self, path: str, name: str) -> Replacement | None:
        if path.startswith(":"):
            return None
        for supplied in self._supplied:
            if stem(supplied) == stem(path) and _our_file(supplied).definitions(name):
                return Replacement(supplied, name)
        return self._models.get(plain(name))

    def resolve(self, importer: str, module: str) -> str | None:
        steps = module.lstrip(".").split(".")
        if steps[0] in _INSTALLED and module[0] != ".":
            return None
        if importer.startswith(":"):
            ours = (*self._model_files.values(), *self._supplied)
            return next((path for path in ours if Path(path).stem == module), None)
        own = self._own_module(
            importer,
            steps,
            standard=module in sys.stdlib_module_names or steps[0] in sys.stdlib_module_names,
        )
        if own:
            return own
        for path in (*self._supplied, *self._stand_ins):
            # `reference/optimize.py` answers to `optimize`, `reference` and `reference.optimize`.
            if steps[-1] == Path(path).stem or module == Path(path).parent.name:
                return path
        return self._own_package(importer, steps[-1])

    def _own_module(self, importer: str, steps: list[str], standard: bool) -> str | None:
        """The nearest file of that name, preferring the named packages and the graded copies."""
        graded = {definition.path for definition in self._chosen.values()}
        packages = "/".join(steps[:-1])
        files = [
            path
            for path in self._sources.modules.get(plain(steps[-1]), ())
            if path != importer and not (standard and (len(steps) > 1 or distance(importer, path)))
        ]
        return min(
            files,
            key=lambda path: (
                not folder(path).endswith(packages),
                path.endswith(".ipynb"),
                distance(importer, path) > 0,
                path not in graded,
                distance(importer, path),
                is_renamed(path),
            ),
            default=None,
        )

    def _own_package(self, importer: str, name: str) -> str | None:
        if name in sys.stdlib_module_names:
            return None
        folders = {folder(path) for path in self._sources.names}
        named = [f"{each}/" for each in sorted(folders) if f"/{each}".endswith(f"/{name}")]
        nearest = min(named, key=lambda path: distance(importer, path), default=None)
        if not name:
            nearest = importer[: importer.rfind("/") + 1]
        return None if nearest is None else f"{nearest}__init__.py"


def _layouts(
    accepted: Collection[str], shapes: tuple[int, ...], text: str
) -> list[tuple[frozenset[int], bool]]:
    """Which vectors are columns, and whether arrays are matrices, for each accepted style."""
    vectors = [index for index, dimensions in enumerate(shapes) if dimensions == 1]
    sizes = range(1, len(vectors) + 1) if len(vectors) <= _MAX_VARIED_VECTORS else [len(vectors)]
    some = [frozenset(c) for n in reversed(sizes) for c in itertools.combinations(vectors, n)]
    # Otherwise a `*` written for `@` would pass as a matrix product.
    uses_matrices = re.search(r"\b(matrix|asmatrix|mat)\s*\(", text) or list(accepted) == ["matrix"]
    styles = {
        "flat": [(frozenset[int](), False)],
        "column": [(columns, False) for columns in some],
        "matrix": [(columns, True) for columns in (*some, frozenset[int]()) if uses_matrices],
    }
    return [layout for style in accepted for layout in styles[style]] or styles["flat"]


def _uses(statements: list[Statement], forbidden: str) -> bool:
    """Whether the code imports or names a module or function such as `scipy.optimize`."""
    words = set[str]()
    for facts in (statement.facts for statement in statements):
        words |= facts.attributes | (
            facts.later - {b for s in statements if s.defines for b in s.binds}
        )
        for node in facts.imports:
            module = node.module or "" if isinstance(node, ast.ImportFrom) else ""
            words.update(*(f"{module}.{alias.name}".split(".") for alias in node.names))
    return words.issuperset(forbidden.split("."))
