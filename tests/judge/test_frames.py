"""The decoder reads bytes that student code controls."""

import contextlib
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.runners.frames import FrameError, take_frame
from grader.runners.inside.python_calls import frame, real_item

seeded = settings(derandomize=True, database=None, max_examples=200, deadline=None)
values = arrays(np.float64, array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4))
plausible_words = st.lists(
    st.sampled_from([0.0, 1, 2, 3, 10, 49, 255, 1e6]) | st.floats(), max_size=30
)


def words(*numbers):
    return bytearray(struct.pack(f"<{len(numbers)}d", *numbers))


@seeded
@given(st.lists(values, max_size=3), st.integers(0, 2000))
def test_values_survive_however_the_bytes_are_cut(sent, cut):
    data = frame(b"".join(map(real_item, sent)))
    received = bytearray(data[: min(cut, len(data) - 1)])
    assert take_frame(received) is None
    received += data[len(received) :] + b"next"
    observation = take_frame(received)
    assert received == b"next"
    for got, value in zip(observation.values, sent, strict=True):
        np.testing.assert_array_equal(got, value, strict=True)


@seeded
@given(st.binary(max_size=200) | plausible_words.map(lambda each: bytes(words(len(each), *each))))
def test_any_bytes_give_plain_values_or_a_frame_error(data):
    with contextlib.suppress(FrameError):
        observation = take_frame(bytearray(data))
        for value in observation.values if observation else ():
            assert isinstance(value, str) or (value.dtype.kind in "fc" and value.size <= len(data))


@pytest.mark.parametrize(
    "data",
    [
        words(1e12),
        words(-1),
        words(float("nan")),
        words(2, 7, 0),
        words(4, 0, 1, 5, 1.0),
        words(6, 0, 4, 0, 1e6, 1e6, 1e6),
        words(3, 2, 1, 256),
        words(300, *[0, 0, 1] * 100),
    ],
)
def test_malformed_or_oversized_frames_are_refused(data):
    with pytest.raises(FrameError):
        take_frame(data)


def test_complex_values_keep_their_imaginary_part():
    assert take_frame(words(4, 1, 0, 2, 3)).values == (2 + 3j,)
