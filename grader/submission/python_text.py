"""Python files and notebooks to top-level statements, so that a syntax error stays local."""

import ast
import re
import warnings
from dataclasses import dataclass

import msgspec

from grader.submission.definitions import decode

_MAX_ERRORS = 200
_BLOCK_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION_START = re.compile(r"(def|class|import|from)\s|@")
_MAGIC = re.compile(r"^(\s*)(%|!|\?|\w[\w.]*\?\??\s*$|\w+\s*=\s*[%!]).*", re.MULTILINE)
_PYLAB_MAGIC = re.compile(r"^%pylab\b.*", re.MULTILINE)
_MERGE_MARKER = re.compile(r"^(<{7} .*(?=\n+[ \t])|={7}$|>{7} .*)", re.MULTILINE)


@dataclass(frozen=True)
class Broken:
    """Lines that do not parse."""

    text: str
    first_line: int
    error_line: int
    message: str


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] = ""
    input: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []
    worksheets: list["_Notebook"] = []


def cells(path: str, content: bytes) -> list[tuple[int, str]]:
    """A notebook's code cells with their numbers, or a plain file as cell 0."""
    if not path.endswith(".ipynb"):
        return [(0, decode(content))]
    try:
        notebook = msgspec.json.decode(decode(content), type=_Notebook)
    except (msgspec.DecodeError, RecursionError):
        return []
    every = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    return [
        (
            number,
            _PYLAB_MAGIC.sub(
                "from pylab import *", decode("".join(cell.source or cell.input).encode())
            ),
        )
        for number, cell in enumerate(every, 1)
        if cell.cell_type == "code"
    ]


def parse(text: str, first_line: int) -> list[ast.stmt | Broken]:
    """The statements of a cell, numbered from `first_line`, with what does not parse set apart."""
    attempt = _try(text, first_line)
    if not isinstance(attempt, SyntaxError):
        return list(attempt)
    # Indented, a merge marker breaks the function that it stands in and no other.
    lines = _MERGE_MARKER.sub(r"    \1", text).split("\n")
    parsed: list[ast.stmt | Broken] = []
    for _ in range(_MAX_ERRORS):
        attempt = _try("\n".join(lines), first_line)
        if not isinstance(attempt, SyntaxError):
            return [*parsed, *attempt]
        at = min(max((attempt.lineno or 0) - first_line, 0), len(lines) - 1)
        if (quiet := _MAGIC.sub(r"\1pass", lines[at])) != lines[at]:
            lines[at] = quiet
            continue
        start, before = _last_sound_start(lines, at, first_line)
        # An empty body is noticed only at the next definition, which is itself sound.
        after = (
            at
            if at > start
            and _DEFINITION_START.match(lines[at])
            and not lines[at - 1].startswith("@")
            else at + 1
        )
        end = next(
            (i for i in range(after, len(lines)) if _BLOCK_START.match(lines[i])), len(lines)
        )
        message = f"{type(attempt).__name__}: {attempt.msg}"
        broken = Broken("\n".join(lines[start:end]), first_line + start, first_line + at, message)
        parsed += [*before, broken]
        lines, first_line = lines[end:], first_line + end
    # Past that many errors, only the definitions are worth the time.
    starts = [index for index, line in enumerate(lines) if _BLOCK_START.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if _DEFINITION_START.match(lines[start]):
            attempt = _try("\n".join(lines[start:end]), first_line + start)
            parsed += [] if isinstance(attempt, SyntaxError) else attempt
    return parsed


def _try(text: str, first_line: int) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n" * (first_line - 1) + text + "\n").body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply", ("", first_line, 0, ""))


def _last_sound_start(lines: list[str], at: int, first_line: int) -> tuple[int, list[ast.stmt]]:
    """Where the block with the error begins, and the statements before it."""
    starts = [index for index in range(at, 0, -1) if _BLOCK_START.match(lines[index])]
    for start in starts[:20]:
        before = _try("\n".join(lines[:start]), first_line)
        if isinstance(before, SyntaxError):
            continue
        # A line that lost its indentation belongs to the function that goes on below it.
        following = next((line for line in lines[start + 1 :] if line.strip()), "")
        opens_block = _DEFINITION_START.match(lines[start]) or lines[start].rstrip().endswith(
            (":", ",", "(", "\\")
        )
        inside = before and isinstance(before[-1], ast.FunctionDef) and following[:1].isspace()
        if inside and not opens_block and not isinstance(before[-1].body[-1], ast.Return):  # type: ignore[attr-defined]
            continue
        return start, before
    return 0, []
