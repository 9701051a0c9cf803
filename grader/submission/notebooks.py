"""A notebook's code cells, as plain Python."""

import re
import textwrap

import msgspec

from grader.submission.definitions import unix_lines

_STAR_MAGIC = re.compile(r"^%(?:(pylab)\b|run +(?:-i +)?(?:\./)?(\w+)).*", re.MULTILINE)
_TIMING_MAGIC = re.compile(r"^%time +", re.MULTILINE)
_INDENTED = re.compile(r"\n*+[ \t]++[^\s#]")


class _Cell(msgspec.Struct, gc=False):
    cell_type: str
    source: str | list[str] = ""
    input: str | list[str] = ""
    """The name for `source` before version 4 of the format."""


class _Sheet(msgspec.Struct, gc=False):
    cells: list[_Cell]


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []
    worksheets: list[_Sheet] = []


_DECODER = msgspec.json.Decoder(_Notebook)


def code_cells(content: bytes) -> list[tuple[int, str]] | None:
    """Each code cell that is not empty, with its number. None if the notebook is damaged."""
    try:
        notebook = _DECODER.decode(content.decode("utf-8-sig", errors="replace"))
    except (msgspec.DecodeError, RecursionError):
        return None
    cells = notebook.cells + [cell for sheet in notebook.worksheets for cell in sheet.cells]
    return [
        (number, _as_python("".join(text)))
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code" and (text := cell.source or cell.input)
    ]


def _as_python(cell: str) -> str:
    """Magics that bind names become code. The rest do not parse, and so are never run."""
    cell = unix_lines(cell)
    if _INDENTED.match(cell):
        cell = textwrap.dedent(cell)
    if "%" not in cell:
        return cell
    return _STAR_MAGIC.sub(r"from \1\2 import *", _TIMING_MAGIC.sub("", cell))
