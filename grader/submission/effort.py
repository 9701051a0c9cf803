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

_deadlines = ContextVar("deadlines", default=(math.inf, math.inf))


@contextlib.contextmanager
def limited() -> Iterator[None]:
    clocks = time.monotonic(), time.thread_time()
    token = _deadlines.set((clocks[0] + MAX_READING_SECONDS, clocks[1] + MAX_READING_SECONDS))
    try:
        yield
    finally:
        _deadlines.reset(token)


def checkpoint() -> None:
    wall, processor = _deadlines.get()
    # The wall clock is cheaper to read, and always runs out first.
    if time.monotonic() > wall and time.thread_time() > processor:
        raise UploadError(
            "The upload holds too much code to look through in the limit of "
            f"{MAX_READING_SECONDS:g} s. Hand in only the files of this exercise."
        )
