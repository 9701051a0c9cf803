"""One Python file as statements that bind names, each compiled and inspected on demand."""

import ast
import bisect
import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.submission.definitions import Definition, Parameter, decode
from grader.submission.effort import checkpoint
from grader.submission.python_facts import DEFINITIONS, Facts, Import, called_name, inspect
from grader.submission.python_text import Broken, parse

OURS = ":"
"""A path that starts with this is a supplied or model file, not the student's."""

_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_BROKEN_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)(\([^()]*\))?", re.MULTILINE)
_BROKEN_ASSIGNMENT = re.compile(r"(\w++)\s*=")
_BROKEN_IMPORT = re.compile(r"(?:from\s++\S++\s++)?import\s(.{,200})")
_FUNCTION_MAKERS = ("vectorize", "frompyfunc", "partial")
_CHANGING_METHODS = ("update", "setdefault", "append", "extend", "insert", "add", "remove", "pop")


@dataclass(eq=False)
class Statement:
    path: str
    node: ast.stmt | Broken
    offset: int
    binds: tuple[str, ...]
    submodule: str | None = None
    """For `import a.b`: it is run only if the code mentions `b`."""

    @property
    def line(self) -> int:
        return self.node.lineno + self.offset

    @functools.cached_property
    def defines(self) -> bool:
        if isinstance(self.node, Broken):
            return _BROKEN_DEFINITION.search(self.node.text) is not None
        return isinstance(self.node, DEFINITIONS)

    @functools.cached_property
    def facts(self) -> Facts:
        if isinstance(self.node, Broken):
            return Facts(self.node.message)
        return inspect(self.node, self.path, self.offset)


class PythonFile:
    def __init__(self, path: str, cells: list[tuple[int, str]]) -> None:
        """`cells` has a notebook's code by cell number, or a plain file as cell 0."""
        self.path, self._cells = path, cells
        self._starts = [0]
        self.statements: list[Statement] = []
        for _, text in cells:
            for node, offset in parse(text):
                self.statements += _statements(path, node, self._starts[-1] + offset)
            self._starts.append(self._starts[-1] + text.count("\n") + 1)
        self.bindings: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for name in statement.binds:
                self.bindings[name].append(index)
            for name in _changed_names(statement.node):
                # `np.append(a, b)` changes nothing. A change that fails leaves the name as it was.
                earlier = self.bindings.get(name)
                if earlier and not isinstance(self.statements[earlier[-1]].node, ast.Import):
                    earlier.append(index)
        self.submodules = [index for index, each in enumerate(self.statements) if each.submodule]

    def locate(self, line: int) -> tuple[str, str]:
        """The place of a line as the student sees it, and its text."""
        if not 0 < line <= self._starts[-1]:
            return "", ""
        index = bisect.bisect_left(self._starts, line) - 1
        (cell, text), line = self._cells[index], line - self._starts[index]
        place = f"{self.path}, cell {cell}, line {line}" if cell else f"{self.path}:{line}"
        return place, text.split("\n")[line - 1].strip()

    def definitions(self, name: str) -> list[Definition]:
        """Each `def` of the name; without one, assignments and renaming imports that bind it."""
        indices = self.bindings.get(name, [])
        functions = [index for index in indices if self.statements[index].defines]
        aliases = (index for index in indices if _may_be_function(self.statements[index].node))
        return [self._definition(name, index) for index in functions or aliases]

    def _definition(self, name: str, index: int) -> Definition:
        checkpoint()
        node, facts = self.statements[index].node, self.statements[index].facts
        function = _function(node)
        parameters = _parameters(function.args) if function else None
        return Definition(
            "python",
            self.path,
            name,
            index,
            parameters,
            facts.calls,
            functools.partial(_normal, node),
            computes=facts.computes or not function,
            gives_several=facts.returns_pair,
            hollow=_is_hollow(node),
        )


@functools.lru_cache(maxsize=256)
def our_file(path: str) -> PythonFile:
    return PythonFile(path, [(0, decode(Path(path.removeprefix(OURS)).read_bytes()))])


def _function(node: ast.stmt | Broken) -> ast.FunctionDef | ast.Lambda | None:
    """The function that a statement defines. Of a broken one, only the header."""
    if isinstance(node, Broken) and (header := _BROKEN_DEFINITION.search(node.text)):
        node = parse(f"{header[0]}: pass")[0][0]
    function = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else node
    return function if isinstance(function, ast.FunctionDef | ast.Lambda) else None


def _body(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.FunctionDef):
        return node.body[ast.get_docstring(node, clean=False) is not None :]
    return [node]


def _is_hollow(node: ast.stmt | Broken) -> bool:
    match [] if isinstance(node, Broken) else _body(node):
        case [ast.Return(ast.Name())]:
            return True
        case [ast.Return(ast.Tuple(values))]:
            return all(isinstance(each, ast.Name) for each in values)
    return False


def _normal(node: ast.stmt | Broken) -> str:
    if isinstance(node, Broken):
        return node.text
    try:
        return "".join(map(ast.dump, _body(node)))
    except RecursionError:
        return ""


def _may_be_function(node: ast.stmt | Broken) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.names[0].asname is not None
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    if isinstance(node.value, ast.Call):
        return called_name(node.value) in _FUNCTION_MAKERS
    return isinstance(node.value, ast.Lambda | ast.Name | ast.Attribute)


def _parameters(arguments: ast.arguments) -> tuple[Parameter, ...] | None:
    if arguments.vararg:
        return None
    positional = [*arguments.posonlyargs, *arguments.args]
    required = len(positional) - len(arguments.defaults)
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return (
        *(Parameter(each.arg, index >= required) for index, each in enumerate(positional)),
        *(Parameter(each.arg, default is not None, True) for each, default in keywords),
    )


def _statements(path: str, node: ast.stmt | Broken, offset: int) -> Iterator[Statement]:
    """One statement for each import, definition or assignment. The rest binds nothing."""
    if isinstance(node, Import):
        for single, binds, submodule in _imports(node):
            yield Statement(path, ast.copy_location(single, node), offset, binds, submodule)
    elif isinstance(node, ast.If | ast.Try) and _is_fallback(node):
        inner = (each for child in _children(node) for each in _statements(path, child, offset))
        yield Statement(path, node, offset, tuple({n: 0 for each in inner for n in each.binds}))
    elif isinstance(node, ast.If | ast.Try | ast.With):
        for child in node.body:
            yield from _statements(path, child, offset)
    else:
        yield Statement(path, node, offset, _bound_names(node))


def _imports(node: Import) -> Iterator[tuple[Import, tuple[str, ...], str | None]]:
    """An import for each name, so that one that fails or goes unused costs nothing."""
    for alias in node.names:
        top, _, rest = alias.name.partition(".")
        if isinstance(node, ast.ImportFrom):
            if node.module != "__future__":
                yield ast.ImportFrom(node.module, [alias], node.level), (alias.asname or top,), None
        elif rest and not alias.asname:
            yield ast.Import([ast.copy_location(ast.alias(top), node)]), (top,), None
            yield ast.Import([alias]), (), rest.partition(".")[0]
        else:
            yield ast.Import([alias]), (alias.asname or top,), None


def _bound_names(node: ast.stmt | Broken) -> tuple[str, ...]:
    if isinstance(node, Broken):
        if imported := _BROKEN_IMPORT.match(node.text):
            return tuple(re.findall(r"\w+", imported[1]))
        named = _BROKEN_DEFINITION.search(node.text) or _BROKEN_ASSIGNMENT.match(node.text)
        return (named[1],) if named else ()
    if isinstance(node, _ASSIGNMENTS) and node.value is not None:
        return _assigned(node.targets if isinstance(node, ast.Assign) else [node.target])
    return (node.name,) if isinstance(node, DEFINITIONS) else ()


def _changed_names(node: ast.stmt | Broken) -> tuple[str, ...]:
    """What a line such as `options.update(maxiter=50)` changes in place."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGING_METHODS:
            return _assigned([owner])
    return ()


def _assigned(targets: list[ast.expr]) -> tuple[str, ...]:
    inner = list(targets)
    for each in inner:
        if isinstance(each, ast.Tuple | ast.List):
            inner += each.elts
        elif isinstance(each, ast.Subscript | ast.Attribute | ast.Starred):
            inner.append(each.value)
    return tuple(each.id for each in inner if isinstance(each, ast.Name))


def _children(node: ast.If | ast.Try) -> list[ast.stmt]:
    handlers = [each for handler in getattr(node, "handlers", ()) for each in handler.body]
    return [*node.body, *node.orelse, *handlers]


def _is_fallback(node: ast.If | ast.Try) -> bool:
    """A choice between ways to bind a name, such as an import with a second choice."""
    binding = (ast.Import, ast.ImportFrom, ast.Pass, *_ASSIGNMENTS)
    others = _children(node)[len(node.body) :]
    tested = getattr(getattr(node, "test", None), "left", None)
    return (
        bool(others)
        and getattr(tested, "id", None) != "__name__"
        and all(isinstance(each, binding) for each in node.body)
        and all(isinstance(each, (*binding, *DEFINITIONS, ast.Expr)) for each in others)
    )
