"""A limit on the time spent reading an upload's code, which happens in the grader's own process.

Every step between two checkpoints is bounded in size, so no upload can stall the grader.
"""

import contextlib
import math
import time
from collections.abc import Iterator
from contextvars import ContextVar

from grader.errors import UploadError

MAX_READING_SECONDS = 3.0
"""Of processor time, so that a busy machine refuses nothing."""

_deadline = ContextVar("deadline", default=math.inf)


@contextlib.contextmanager
def limited() -> Iterator[None]:
    token = _deadline.set(time.thread_time() + MAX_READING_SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def checkpoint() -> None:
    if time.thread_time() > _deadline.get():
        raise UploadError(
            "The upload holds too much code to look through in the limit of "
            f"{MAX_READING_SECONDS:g} s. Hand in only the files of this exercise."
        )
