"""One Python file as statements that bind names, each compiled and inspected on demand."""

import __future__

import ast
import functools
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

from grader.submission.definitions import Definition, Parameter
from grader.submission.python_text import Broken, parse

Import = ast.Import | ast.ImportFrom
DEFINED_NAME = re.compile(
    r"^[ \t]*(?:def[ \t]+(\w+)|(\w+)[ \t]*=[^=]|from .* as (\w+))", re.MULTILINE
)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_COMPUTING = (ast.Mult, ast.Div, ast.MatMult, ast.Pow, ast.Sub, ast.Compare)


@dataclass
class Facts:
    """What a statement refers to."""

    now: set[str] = field(default_factory=set)
    """Global names that it needs when it runs."""
    later: set[str] = field(default_factory=set)
    """Global names that its functions need when they are called."""
    attributes: set[str] = field(default_factory=set)
    imports: list[Import] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)
    computes: bool = False
    returns_pair: bool = False
    code: CodeType | str = ""
    """Or the error that compiling it gave."""


@dataclass(eq=False)
class Statement:
    path: str
    node: ast.stmt | Broken
    binds: tuple[str, ...]
    submodule: str | None = None
    """For `import a.b`: it is run only if the code mentions `b`."""

    @property
    def line(self) -> int:
        return self.node.error_line if isinstance(self.node, Broken) else self.node.lineno

    @property
    def defines(self) -> bool:
        broken_function = isinstance(self.node, Broken) and self.node.text.startswith(("def", "@"))
        return broken_function or isinstance(self.node, _DEFINITIONS)

    @functools.cached_property
    def facts(self) -> Facts:
        if isinstance(self.node, Broken):
            return Facts(code=self.node.message, computes=True)
        try:
            return _inspect(self.node, self.path)
        except SyntaxError as error:
            return Facts(code=f"SyntaxError: {error.msg}", computes=True)
        except (ValueError, RecursionError, MemoryError):
            return Facts(code="SyntaxError: the code is nested too deeply", computes=True)


class PythonFile:
    def __init__(self, path: str, cells: list[tuple[int, str]]) -> None:
        self.path = path
        self.lines: list[str] = []
        self._cell_starts: list[tuple[int, int]] = []
        self.statements: list[Statement] = []
        for number, text in cells:
            self._cell_starts.append((len(self.lines), number))
            for node in parse(text, len(self.lines) + 1):
                self.statements += _statements(path, node)
            self.lines += text.split("\n")
        self.bindings: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for name in statement.binds:
                self.bindings[name].append(index)

    def place(self, line: int) -> str:
        start, cell = max(each for each in self._cell_starts if each[0] < line)
        return f"{self.path}, cell {cell}, line {line - start}" if cell else f"{self.path}:{line}"

    def definitions(self, name: str) -> list[Definition]:
        """Each `def` of the name; without one, assignments and renaming imports that bind it."""
        indices = self.bindings.get(name, [])
        functions = [index for index in indices if self.statements[index].defines]
        aliases = [index for index in indices if _may_be_function(self.statements[index].node)]
        return [self._definition(name, index) for index in functions or aliases]

    def _definition(self, name: str, index: int) -> Definition:
        statement = self.statements[index]
        node, facts = statement.node, statement.facts
        function = node.value if isinstance(node, ast.Assign) else node
        parameters, calls = None, None
        if isinstance(function, ast.FunctionDef | ast.Lambda):
            parameters = _parameters(function.args)
            calls = None if facts.computes else frozenset(facts.calls)
        return Definition(
            "python", self.path, name, index, parameters, calls, lambda: _normal(node)
        )


def _normal(node: ast.stmt | Broken) -> str:
    if isinstance(node, Broken):
        return node.text
    try:
        documented = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
        return "".join(map(ast.dump, getattr(node, "body", [node])[documented:]))
    except RecursionError:
        return ""


def _may_be_function(node: ast.stmt | Broken) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.names[0].asname is not None
    if not isinstance(node, ast.Assign):
        return False
    if isinstance(node.value, ast.Call):
        maker = getattr(node.value.func, "attr", getattr(node.value.func, "id", ""))
        return maker in ("vectorize", "frompyfunc", "partial")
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


def _statements(path: str, node: ast.stmt | Broken) -> Iterator[Statement]:
    """One statement for each import, definition or assignment. The rest binds nothing."""
    if isinstance(node, Broken):
        named = re.search(r"^(?:def|class)\s+(\w+)", node.text, re.MULTILINE) or re.match(
            r"(\w+)\s*=", node.text
        )
        yield Statement(path, node, (named[1],) if named else ())
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names if node.module != "__future__" else ():
            single = ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
            yield Statement(path, single, (alias.asname or alias.name,))
    elif isinstance(node, ast.Import):
        for alias in node.names:
            top, _, rest = alias.name.partition(".")
            whole = ast.copy_location(ast.Import([alias]), node)
            if rest and not alias.asname:
                package = ast.Import([ast.copy_location(ast.alias(top), node)])
                yield Statement(path, ast.copy_location(package, node), (top,))
                yield Statement(path, whole, (), submodule=rest.partition(".")[0])
            else:
                yield Statement(path, whole, (alias.asname or top,))
    elif isinstance(node, ast.If | ast.Try) and _only_binds(node) and not _is_main_guard(node):
        inner = (each for child in _children(node) for each in _statements(path, child))
        yield Statement(path, node, tuple({name: 0 for each in inner for name in each.binds}))
    elif isinstance(node, ast.If | ast.Try | ast.With):
        for child in node.body:
            yield from _statements(path, child)
    elif isinstance(node, _ASSIGNMENTS) and node.value is not None:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        yield Statement(path, node, tuple(name for each in targets for name in _assigned(each)))
    else:
        yield Statement(path, node, (node.name,) if isinstance(node, _DEFINITIONS) else ())


def _children(node: ast.If | ast.Try) -> list[ast.stmt]:
    handlers = [each for handler in getattr(node, "handlers", ()) for each in handler.body]
    return [*node.body, *node.orelse, *handlers]


def _only_binds(node: ast.If | ast.Try) -> bool:
    """A choice between ways to define something, such as an import with a fallback."""
    kinds = (ast.Import, ast.ImportFrom, ast.Pass, ast.Expr, *_DEFINITIONS, *_ASSIGNMENTS)
    main = all(isinstance(each, kinds) and not isinstance(each, ast.Expr) for each in node.body)
    others = _children(node)[len(node.body) :]
    defines = any(isinstance(each, _DEFINITIONS) for each in node.body)
    return main and bool(others) and not defines and all(isinstance(each, kinds) for each in others)


def _is_main_guard(node: ast.If | ast.Try) -> bool:
    left = getattr(getattr(node, "test", None), "left", None)
    return isinstance(left, ast.Name) and left.id == "__name__"


def _assigned(target: ast.expr) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, ast.Tuple | ast.List):
        for each in target.elts:
            yield from _assigned(each)
    elif isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
        yield from _assigned(target.value)


def _inspect(node: ast.stmt, path: str) -> Facts:
    facts, names = Facts(), set[str]()
    for each in _walk(node):
        if isinstance(each, ast.Name):
            names.add(each.id)
        elif isinstance(each, ast.Attribute):
            facts.attributes.add(each.attr)
        elif isinstance(each, ast.Call):
            facts.calls.add(getattr(each.func, "attr", None) or getattr(each.func, "id", "?"))
        elif isinstance(each, _COMPUTING) or (
            isinstance(each, ast.Constant) and isinstance(each.value, float) and each.value
        ):
            facts.computes = True
        elif isinstance(each, ast.Return):
            facts.returns_pair |= isinstance(each.value, ast.Tuple | ast.List)
        elif isinstance(each, ast.Import | ast.ImportFrom):
            facts.imports.append(each)
    if isinstance(node, _DEFINITIONS) and facts.imports:
        _UnusedImports(names).visit(node)
    with warnings.catch_warnings(action="ignore"):
        # Annotations stay unevaluated, so that the imports they name are never needed.
        flags = __future__.annotations.compiler_flag
        facts.code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
    facts.now = names & set(facts.code.co_names)
    if isinstance(node, _DEFINITIONS):
        facts.now.discard(node.name)
    elif isinstance(node, ast.Assign):
        read = {
            each.id
            for each in ast.walk(node)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
        }
        facts.now &= read
    facts.later = names & _inner_globals(facts.code)
    return facts


def _walk(root: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, in a third of the time."""
    nodes = [root]
    for node in nodes:
        for value in node.__dict__.values():
            if isinstance(value, ast.AST):
                nodes.append(value)
            elif type(value) is list:
                nodes += [each for each in value if isinstance(each, ast.AST)]
    return nodes


def _inner_globals(code: CodeType) -> set[str]:
    found = set[str]()
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            own = {*inner.co_varnames, *inner.co_cellvars, *inner.co_freevars}
            found |= set(inner.co_names) - own | _inner_globals(inner)
    return found


class _UnusedImports(ast.NodeTransformer):
    def __init__(self, used: set[str]) -> None:
        self._used = used

    def visit_Import(self, node: Import) -> ast.stmt:
        node.names = [a for a in node.names if (a.asname or a.name.partition(".")[0]) in self._used]
        return node if node.names else ast.copy_location(ast.Pass(), node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        return self.visit_Import(node)
