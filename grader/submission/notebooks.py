"""A notebook's code cells, as plain Python."""

import re
import textwrap

import msgspec

from grader.submission.definitions import unix_lines
from grader.submission.upload import MAX_SOURCE_BYTES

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


class UnreadableNotebook(Exception):
    """Its text completes a sentence that starts with the file's name."""


def code_cells(content: bytes) -> list[tuple[int, str]]:
    """Each code cell that is not empty, with its number."""
    try:
        notebook = _DECODER.decode(content.decode("utf-8-sig", errors="replace"))
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnreadableNotebook(
            "is damaged and cannot be read as a notebook. Save it again from Jupyter."
        ) from error
    cells = notebook.cells + [cell for sheet in notebook.worksheets for cell in sheet.cells]
    code = [
        (number, "".join(text) if isinstance(text, list) else text)
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code" and (text := cell.source or cell.input)
    ]
    if sum(len(text) for _, text in code) > MAX_SOURCE_BYTES:
        raise UnreadableNotebook(f"holds more code than the limit of {MAX_SOURCE_BYTES >> 20} MB.")
    return [(number, _as_python(text)) for number, text in code]


def _as_python(cell: str) -> str:
    """Magics that bind names become code. The rest do not parse, and so are never run."""
    cell = unix_lines(cell)
    if _INDENTED.match(cell):
        cell = textwrap.dedent(cell)
    if "%" not in cell:
        return cell
    return _STAR_MAGIC.sub(r"from \1\2 import *", _TIMING_MAGIC.sub("", cell))
