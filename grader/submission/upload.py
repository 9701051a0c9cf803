"""A file, folder or zip becomes its source files in memory. Nothing is ever unpacked to disk."""

import functools
import hashlib
import io
import lzma
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from grader.errors import UploadError

MAX_UPLOAD_BYTES = 500 << 20
"""For one archive, and for all that is taken out of archives."""
MAX_FILES = 20_000
MAX_CODE_BYTES = 100 << 20
MAX_SOURCE_BYTES = 1 << 20
MAX_NOTEBOOK_BYTES = 50 << 20
MAX_ZIP_DEPTH = 3

_KEPT = re.compile(r"\.(m|py|ipynb|zip)(\.txt)?$", re.IGNORECASE)
_UNSUPPORTED = (".mlx", ".rar", ".7z", ".tar", ".gz", ".tgz")
_STRAY_FOLDERS = frozenset({"__MACOSX", "__pycache__", "site-packages", "node_modules"})
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)  # fmt: skip

Source = Path | str | Mapping[str, bytes | Path]


@dataclass(frozen=True)
class Upload:
    files: dict[str, bytes]
    """Source files and notebooks, by relative path."""
    unread: tuple[str, ...] = ()
    """For each file that might have held work but could not be used, a sentence that says why."""

    @functools.cached_property
    def digest(self) -> str:
        listing = [
            (name, hashlib.sha256(self.files[name]).hexdigest()) for name in sorted(self.files)
        ]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()


def read_upload(source: Source) -> Upload:
    """The source files of a file, a folder, a zip, or named contents. Raises UploadError."""
    reader = _Reader()
    try:
        if isinstance(source, Mapping):
            for name, content in source.items():
                if isinstance(content, Path):
                    reader.add_file(name, content)
                else:
                    reader.add(name, len(content), functools.partial(io.BytesIO, content))
        elif Path(source).is_dir():
            reader.add_folder(Path(source).resolve())
        else:
            reader.add_file(Path(source).name, Path(source))
    except OSError as error:
        name = Path(error.filename or "The upload").name
        raise UploadError(f"{name} cannot be read: {error.strerror}.") from error
    if not reader.files:
        raise UploadError(
            " ".join(["The upload holds no .py, .ipynb or .m file.", *reader.unread[:3]])
        )
    return Upload(dict(sorted(reader.files.items())), tuple(sorted(reader.unread)))


def _is_stray(name: str) -> bool:
    return name.startswith(".") or name in _STRAY_FOLDERS


class _Reader:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.unread: list[str] = []
        self._seen = self._code_bytes = self._expanded_bytes = 0

    def _count(self, files: int = 1) -> None:
        self._seen += files
        if self._seen > MAX_FILES:
            raise UploadError(f"The upload holds more than {MAX_FILES:,} files.")

    def add_folder(self, root: Path) -> None:
        waiting = [(str(root), "")]
        while waiting:
            folder, prefix = waiting.pop()
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            for entry in entries:
                name = prefix + entry.name
                if _is_stray(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    self._count()
                    waiting.append((entry.path, f"{name}/"))
                elif entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(root):
                    self.unread.append(f"{_text(name)} is a link that leads out of the upload.")
                elif entry.is_file():
                    self.add(name, entry.stat().st_size, functools.partial(open, entry.path, "rb"))  # type: ignore[arg-type]

    def add_file(self, name: str, path: Path) -> None:
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            self.add(name, status.st_size, lambda: path.open("rb"))

    def add(self, name: str, size: int, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        self._count()
        steps = [s for s in _text(name).replace("\\", "/").split("/") if s not in ("", ".", "..")]
        name = "/".join(steps).lstrip(":")
        if not steps or any(map(_is_stray, steps)):
            return
        kept = _KEPT.search(name)
        if not kept:
            if name.lower().endswith(_UNSUPPORTED):
                self.unread.append(
                    f"{name} is in a format that is not read. Use plain files or a zip."
                )
            return
        kind = kept[1].lower()
        name = name[: kept.start()] + "." + kind
        limit = {"zip": MAX_UPLOAD_BYTES, "ipynb": MAX_NOTEBOOK_BYTES}.get(kind, MAX_SOURCE_BYTES)
        if size > limit:
            self.unread.append(f"{name} is larger than the limit of {limit >> 20} MB.")
            return
        self._expanded_bytes += size if depth else 0
        self._code_bytes += size if kind != "zip" else 0
        if self._expanded_bytes > MAX_UPLOAD_BYTES:
            raise UploadError(f"The upload expands to more than {MAX_UPLOAD_BYTES >> 20} MB.")
        if self._code_bytes > MAX_CODE_BYTES:
            raise UploadError(f"The upload holds more than {MAX_CODE_BYTES >> 20} MB of code.")
        with opener() as file:
            if kind == "zip":
                self._add_zip(name, io.BytesIO(file.read(size)) if depth else file, depth + 1)
            elif b"\0" in (content := file.read(size)):
                self.unread.append(f"{name} is not UTF-8 text. Save it as UTF-8.")
            else:
                self.files[name] = content

    def _add_zip(self, name: str, file: IO[bytes], depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            self.unread.append(f"{name} is nested more than {MAX_ZIP_DEPTH} zips deep.")
            return
        try:
            with zipfile.ZipFile(file) as archive:
                for entry in archive.infolist():
                    if entry.is_dir() or stat.S_ISLNK(entry.external_attr >> 16):
                        self._count()
                    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        # Other methods expand without bound before their size can be checked.
                        raise ValueError("it uses an unusual compression method")
                    else:
                        opener = functools.partial(archive.open, entry)
                        self.add(f"{name}/{entry.filename}", entry.file_size, opener, depth)
        except _ZIP_ERRORS as error:
            cause = "it has a password" if "encrypted" in str(error) else str(error)[:100]
            self.unread.append(f"{name} cannot be opened as a zip: {cause}.")


def _text(name: str) -> str:
    """A name that any report can hold, whatever bytes the file system gave."""
    return name.encode(errors="surrogateescape").decode(errors="replace").replace("\n", " ")
