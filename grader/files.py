"""Writing a file so that a crash leaves the old content or the new, never a part of it."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes | str) -> None:
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        partial.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
