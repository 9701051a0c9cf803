"""hessian: cases and mistakes."""

from collections.abc import Callable
from typing import Any

import numpy as np

import reference
from grader.author import ANY, Part
from reference import Vector, sigmoid

from ..common.costs import (
    SUMMED,
    WRONG_DIVISORS,
    add_size_cases,
    add_wrong_m_mistakes,
)
from ..common.counting import COUNTED_EXAMPLES
from ..common.data import logistic_problem

hessian = Part(reference.hessian)
add_size_cases(hessian, lambda rng, m, n: logistic_problem(rng, m, n)[:2])
add_wrong_m_mistakes(hessian, X_at=1)

for _id, _hint, _divisor in [("not_averaged", SUMMED.format("H"), lambda X: 1), *WRONG_DIVISORS]:
    hessian.mistake(_id, _hint)(
        lambda theta, X, divisor=_divisor: hessian(theta, X) * len(X) / divisor(X)
    )
hessian.mistake("wrong_sign", "H has the wrong sign. J is convex, so H's diagonal is positive.")(
    lambda theta, X: -hessian(theta, X)
)
hessian.mistake(
    "log_likelihood_hessian",
    "This is the Hessian of the log-likelihood. That of J has the other sign and is an average.",
)(lambda theta, X: -len(X) * hessian(theta, X))
hessian.mistake(
    "diagonal_only", "Only H's diagonal is filled in. Each pair of weights has a term."
)(lambda theta, X: np.diag(np.diag(hessian(theta, X))))
hessian.mistake(
    "row_per_example", "H has a row and a column per example. It should have them per weight."
)(lambda theta, X: np.full((len(X), len(X)), ANY))
hessian.mistake(
    "outer_product_of_h",
    "Each example's h is paired with every other's. An example's factor uses its own h alone.",
)(lambda theta, X: np.outer(X.T @ sigmoid(X @ theta), X.T @ sigmoid(-X @ theta)) / len(X))


def _wrong_factors(id: str, hint: str, *formulas: Callable[[Vector, Vector], Any]) -> None:
    """Each formula is given z and h, and stands in for h(1 − h)."""
    for formula in formulas:
        hessian.mistake(id, hint)(
            lambda theta, X, factors=formula: (
                (X.T * factors(X @ theta, sigmoid(X @ theta))) @ X / len(X)
            )
        )


_wrong_factors(
    "slope_missing",
    "H does not depend on theta. Each example is weighted by the sigmoid's slope there.",
    lambda z, h: 1,
    lambda z, h: 0.25,
)
_wrong_factors(
    "wrong_slope",
    "Each example is weighted by something made of h, but not by the sigmoid's slope.",
    lambda z, h: h,
    lambda z, h: 1 - h,
    lambda z, h: h * h,
    lambda z, h: h * (1 + h),
)
_wrong_factors(
    "slope_twice",
    "Each example's weight is squared, as when both copies of X are scaled by it.",
    lambda z, h: (h * (1 - h)) ** 2,
)
_wrong_factors(
    "sigmoid_missing",
    "Xθ is used as if it were a probability. It must go through the sigmoid first.",
    lambda z, h: z * (1 - z),
)
_wrong_factors(
    "sigmoid_twice",
    "The sigmoid is applied twice: its slope is taken at h, not at θᵀx.",
    lambda z, h: reference.sigmoid_gradient(h),
)
_wrong_factors(
    "one_slope_for_all",
    "The slopes are merged into one number that scales all of XᵀX. Each example has its own.",
    lambda z, h: h @ (1 - h),
    lambda z, h: h @ (1 - h) / len(h),
)
for _id, _hint, _rows in COUNTED_EXAMPLES:
    hessian.mistake(_id, _hint)(
        lambda theta, X, rows=_rows: hessian(theta, X[rows]) * len(X[rows]) / len(X)
    )
_INNER = "Each example adds a number or a vector where it should add a matrix, x times xᵀ."
hessian.mistake("outer_product_missing", _INNER)(
    lambda theta, X: np.full((len(theta), len(theta)), np.trace(hessian(theta, X)))
)
hessian.mistake("outer_product_missing", _INNER)(
    lambda theta, X: np.tile(np.diag(hessian(theta, X)), (len(theta), 1))
)
for _half in np.tril, np.triu:
    hessian.mistake("triangle_only", "H is filled in on one side of its diagonal only.")(
        lambda theta, X, half=_half: half(hessian(theta, X))
    )
