"""How the files of an upload are named, and how near they are to each other."""

import functools
import posixpath
import re

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_COPY_MARK = re.compile(rf"(?: ?\(\d+\)|-{_UUID}|[- ]\d+|(?: - |[ _-])copy)\Z", re.IGNORECASE)
_COPY_PREFIX = re.compile(r"\A(?:copy[ _]of[ _])+", re.IGNORECASE)
_LONGEST_MARK = 40
_SET_ASIDE = re.compile(r"(?<![a-z])(?:old|bak|backups?|drafts?|archived?)(?![a-z])", re.IGNORECASE)


@functools.lru_cache(maxsize=4096)
def stem(path: str) -> str:
    """A file's name without its suffix, or the marks that browsers and LMSs add to copies."""
    name = _COPY_PREFIX.sub("", _bare(path))
    while mark := _COPY_MARK.search(name, max(0, len(name) - _LONGEST_MARK)):
        name = name[: mark.start()]
    return name


def is_renamed(path: str) -> bool:
    return stem(path) != _bare(path)


def is_set_aside(path: str) -> bool:
    """Its name or its folder's says that it is not the current version."""
    return _SET_ASIDE.search(path) is not None


def folder(path: str) -> str:
    return path.rpartition("/")[0]


def distance(caller: str, path: str) -> int:
    """How many steps lead from one file's folder to another's."""
    here, there = caller.split("/")[:-1], path.split("/")[:-1]
    if here == there:
        return 0
    return len(here) + len(there) - 2 * len(posixpath.commonprefix([here, there]))


def _bare(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
