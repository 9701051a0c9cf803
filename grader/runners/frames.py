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
    words = np.frombuffer(bytes(received[8:end]), "<f8")
    del received[:end]
    return _decode(words)


def _decode(words: Array) -> Observation:
    values: list[Array | str] = []
    fault = None
    for _ in range(_MAX_ITEMS):
        if not words.size:
            return Observation(tuple(values), fault)
        head, words = _split(words, 2)
        tag, count = head.tolist()
        if tag in (REAL, COMPLEX):
            dimensions, words = _split(words, _count(count, _MAX_DIMENSIONS))
            shape = [_count(each, MAX_VALUE_ELEMENTS) for each in dimensions.tolist()]
            # Zeros must not hide a huge shape, which NumPy would refuse.
            _count(math.prod(each or 1 for each in shape), MAX_VALUE_ELEMENTS)
            numbers, words = _split(words, math.prod(shape))
            if tag == COMPLEX:
                numbers = numbers.astype(complex)
                numbers.imag, words = _split(words, numbers.size)
            values.append(numbers.reshape(shape, order="F"))
        elif tag in (TEXT, ERROR):
            codes, words = _split(words, _count(count, MAX_TEXT_BYTES))
            text = bytes(_count(code, 255) for code in codes.tolist()).decode(errors="replace")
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


def _split(words: Array, count: int) -> tuple[Array, Array]:
    if words.size < count:
        raise FrameError
    return words[:count], words[count:]


def _count(word: float, most: int) -> int:
    if not 0 <= word <= most or word != int(word):
        raise FrameError
    return int(word)
