"""sigmoid: cases and mistakes."""

import numpy as np

import reference
from grader.author import Part
from reference.arrays import Array

from ..common.elementwise import add_elementwise_cases, add_elementwise_mistakes

sigmoid = Part(reference.sigmoid)
add_elementwise_cases(sigmoid)
add_elementwise_mistakes(sigmoid)


@sigmoid.mistake(
    "exponent_sign",
    "Your curve is the sigmoid's mirror image: it falls from 1 to 0. Check the exponent's sign.",
)
def mirrored(z: Array) -> object:
    return sigmoid(-z)


@sigmoid.mistake(
    "missing_brackets",
    "Your values are all above 1, as if only the 1 were under the fraction bar. "
    "Check what the division applies to.",
)
def unbracketed(z: Array) -> object:
    return 1 + np.exp(-z)


@sigmoid.mistake(
    "denominator_sign",
    "Your values leave the range from 0 to 1: the denominator is a difference, not a sum.",
)
def difference(z: Array) -> object:
    return 1 / (1 - np.exp(-z))


@sigmoid.mistake(
    "denominator_incomplete",
    "Your values grow like eᶻ and never level off at 1. The denominator has two terms.",
)
def exponential(z: Array) -> object:
    return np.exp(z)


@sigmoid.mistake(
    "matrix_division",
    "One number works, but an array is divided as a whole, as in linear algebra. "
    "The division must go element by element.",
)
def solved(z: Array) -> object:
    if np.ndim(z) == 2:
        raise ValueError("nonconformant arguments")
    denominator = 1 + np.exp(-z)
    return denominator / np.sum(denominator**2)


@sigmoid.mistake(
    "absolute_value", "Negative inputs give the same values as positive ones: z's sign is lost."
)
def even(z: Array) -> object:
    return sigmoid(np.abs(z))


@sigmoid.mistake("tanh", "This is tanh, which runs from −1 to 1. The sigmoid runs from 0 to 1.")
def hyperbolic(z: Array) -> object:
    return np.tanh(z)


@sigmoid.mistake(
    "thresholded", "You return zeros and ones. The sigmoid is the smooth curve between them."
)
def step(z: Array) -> object:
    return np.where(z >= 0, 1.0, 0.0)


_BASE = "The curve has the wrong steepness, as when the base of the power is not exactly e."
for _base in (2, 10, 2.7, 2.71, 2.72, 2.718, 2.7183):
    sigmoid.mistake("wrong_base", _BASE)(lambda z, base=_base: sigmoid(z * np.log(base)))

for _id, _hint, _formula in (
    (
        "one_in_exponent",
        "The 1 has ended up inside the exponent. Check the brackets.",
        lambda z: 1 / np.exp(1 - z),
    ),
    (
        "missing_brackets",
        "Your values are all above 1: the 1 is not inside the denominator. Check the brackets.",
        lambda z: 1 + np.exp(z),
    ),
    (
        "minus_misplaced",
        "The minus stands in front of the power. It belongs in the exponent.",
        lambda z: 1 / (1 - np.exp(z)),
    ),
    (
        "power_missing",
        "e is multiplied by −z, where it should be raised to that power.",
        lambda z: 1 / (1 - np.e * z),
    ),
    ("power_missing", "The denominator has z where it needs a power of e.", lambda z: 1 / (1 - z)),
):
    sigmoid.mistake(_id, _hint)(_formula)
