"""Decoding what a child sends back. Student code controls these bytes, so nothing is trusted.

A frame is little-endian doubles: a count of the words that follow, then items.

    0, ndim, dims..., values...                real numbers, in column-major order
    1, ndim, dims..., real..., imaginary...    complex numbers
    2, n, bytes...                             what came back in place of numbers
    3, n, bytes...                             an error, as "file\\nline\\nmessage"
"""

import math
import struct

import numpy as np

from grader.program import Fault, Observation
from grader.rubric.key import Array

REAL, COMPLEX, TEXT, ERROR = range(4)
MAX_VALUE_ELEMENTS = 1_000_000
MAX_FRAME_WORDS = 4 * MAX_VALUE_ELEMENTS
MAX_TEXT_BYTES = 2000
_MAX_ITEMS = 64
_MAX_DIMENSIONS = 8


class FrameError(Exception):
    pass


def take_frame(received: bytearray) -> Observation | None:
    """Remove and decode the first frame, if all of it has arrived."""
    if len(received) < 8:
        return None
    end = 8 + 8 * _count(struct.unpack_from("<d", received)[0], MAX_FRAME_WORDS)
    if len(received) < end:
        return None
    words = _Words(bytes(received[8:end]))
    del received[:end]
    return _decode(words)


class _Words:
    """A frame's words, taken from the front."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def _advance(self, count: int) -> int:
        start, self._at = self._at, self._at + 8 * count
        if self._at > len(self._data):
            raise FrameError
        return start

    def counts(self, count: int, most: int) -> list[int]:
        words = struct.unpack_from(f"<{count}d", self._data, self._advance(count))
        return [_count(word, most) for word in words]

    def array(self, shape: list[int]) -> Array:
        start = self._advance(math.prod(shape))
        return np.ndarray(shape, "<f8", self._data, start, order="F")


def _decode(words: _Words) -> Observation:
    values: list[Array | str] = []
    fault = None
    for _ in range(_MAX_ITEMS):
        if not words:
            return Observation(tuple(values), fault)
        tag, count = words.counts(2, MAX_TEXT_BYTES)
        if tag in (REAL, COMPLEX):
            shape = words.counts(_count(count, _MAX_DIMENSIONS), MAX_VALUE_ELEMENTS)
            # Zeros must not hide a huge shape, which NumPy would refuse.
            _count(math.prod(filter(None, shape)), MAX_VALUE_ELEMENTS)
            numbers = words.array(shape)
            if tag == COMPLEX:
                numbers = numbers.astype(complex)
                numbers.imag = words.array(shape)
            values.append(numbers)
        elif tag in (TEXT, ERROR):
            text = bytes(words.counts(count, 255)).decode(errors="replace")
            if tag == TEXT:
                values.append(text)
            else:
                fault = _fault(text)
        else:
            raise FrameError
    raise FrameError


def _fault(text: str) -> Fault:
    file, line, message = [*text.split("\n", 2), "", ""][:3]
    out_of_memory = message.startswith(("MemoryError", "out of memory"))
    number = int(line) if line.isdecimal() and len(line) < 9 else 0
    return Fault("memory" if out_of_memory else "error", message, file, number)


def _count(word: float, most: int) -> int:
    if not 0 <= word <= most or word != int(word):
        raise FrameError
    return int(word)
