"""How each LMS names the entries of its download.

Every pattern takes the leftmost match, because the student chooses the end of the name.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from grader.course.download import DAMAGE, Download
from grader.rubric.deadline import parse_time


@dataclass(frozen=True, slots=True)
class Piece:
    """An entry of the download, and whose it is."""

    entry: str
    student: str
    name: str = ""
    file: str | None = None
    """Its name in the student's work. "" for a folder; None for a receipt or typed text."""
    submitted: datetime | None = None
    flagged_late: bool | None = None
    serial: int = 0
    """Of two files with one name, the one with the higher serial counts."""
    aliases: tuple[str, ...] = ()


_CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^ ]*?)(?P<late>_LATE)?_(?P<id>\d+))"
    r"_(?:(?P<attachment>\d{1,20})_(?P<file>.*[^/])|(?:text|link)\.html)",
    re.DOTALL,
)
_CANVAS_UUID = re.compile(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.\w+$)")
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_?/|_(?P<file>.*[^/]))",
    re.DOTALL,
)
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.*[^/]))",
    re.DOTALL,
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<username>.+)\)\s*")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) ?- (?P<day>[^-]*?\d{4}|\d{4}-\d\d-\d\d),? "
    r"(?P<hour>\d\d?)[_:.]?(?P<minute>\d\d)(?P<half>\s?[AP]M|)(?:/| - (?P<file>.*[^/]))",
    re.DOTALL,
)


def canvas(download: Download, top: str, names: list[str]) -> Iterator[Piece]:
    for found in filter(None, map(_CANVAS.fullmatch, names)):
        yield Piece(
            top + found[0],
            found["id"] or found["anonymous"],
            found["name"] or "",
            # The engine undoes a resubmission's -1 or -2. The eighth and later get a UUID.
            found["file"] and _CANVAS_UUID.sub("", found["file"]),
            flagged_late=bool(found["late"] or found["anonymous_late"]),
            serial=int(found["attachment"] or 0),
        )


def moodle(download: Download, top: str, names: list[str]) -> Iterator[Piece]:
    for found in filter(None, map(_MOODLE.fullmatch, names)):
        file = (found["file"] or "") if found["kind"] == "file" else None
        yield Piece(top + found[0], found["id"], found["name"], file)


def blackboard(download: Download, top: str, names: list[str]) -> Iterator[Piece]:
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    receipts = {
        found["prefix"]: receipt
        for found in matches
        if not found["file"]
        and (receipt := _receipt(download, top + found[0]))
        and found["prefix"].endswith("_" + receipt["username"])
    }
    # Titles and usernames both hold underscores. A receipt tells where one ends; failing that,
    # the title is what all the names start with.
    titles = [prefix.removesuffix(receipt["username"]) for prefix, receipt in receipts.items()]
    shared = os.path.commonprefix(titles or [found["prefix"] for found in matches])  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    for found in matches:
        receipt = receipts.get(found["prefix"])
        try:
            submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        username = receipt["username"] if receipt else found["prefix"].removeprefix(title)
        name = receipt["name"] if receipt else ""
        yield Piece(top + found[0], username, name, found["file"], submitted)


def brightspace(download: Download, top: str, names: list[str]) -> Iterator[Piece]:
    for found in filter(None, map(_BRIGHTSPACE.fullmatch, names)):
        try:
            submitted = parse_time(found.expand(r"\g<day> \g<hour>:\g<minute>\g<half>"), None)
        except ValueError:
            continue
        # Some sites put the student's number before the name.
        *aliases, name = found["name"].split(" - ")
        file = found["file"] or ""
        yield Piece(top + found[0], found["id"], name, file, submitted, aliases=tuple(aliases))


def _receipt(download: Download, entry: str) -> re.Match[str] | None:
    """Only the first line is read. The student's own comments come further down."""
    try:
        with download.open(entry) as file:
            return _RECEIPT.fullmatch(file.readline(1000).decode(errors="replace"))
    except DAMAGE:
        return None
