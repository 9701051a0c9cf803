"""Cases and mistakes for any function that returns a mean cost and its gradient.

Here a cost is a function of (theta, X, y) that returns (J, grad), and a `Slip` is a wrong one.
A part adapts each slip to its own arguments, and adds its penalty.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from grader.author import Generator, Part, Values
from reference import Matrix, Vector

from .data import any_size

Cost = Callable[[Vector, Matrix, Vector], tuple[Any, Any]]
Hypothesis = Callable[[Vector], Vector]
Divisor = Callable[[Matrix], float]
Loss = Callable[[Vector, Vector], Any]
"""The cost of each example, from y and h."""

COURSE_SIZES = (12, 20, 47, 97, 100, 118)
"""Numbers of examples in the course's data and in our first cases, which get typed in as m."""

SUMMED = "{} is a sum over the examples. It should be their average."
LONGER_SIDE = (
    "With fewer examples than columns, you divide by the number of columns. "
    "m is the number of rows, whichever side of X is longer."
)
BROADCAST = (
    "Every prediction is compared with every label, as when a row meets a column and both "
    "spread into an m × m table. Give h and y the same shape."
)
WRONG_DIVISORS: list[tuple[str, str, Divisor]] = [
    (
        "divided_by_columns",
        "You divide by the number of weights. m is the number of examples, the rows of X.",
        lambda X: X.shape[1],
    ),
    (
        "divided_by_one_less",
        "You divide by m − 1. The average is over all m examples.",
        lambda X: np.float64(len(X) - 1),
    ),
    (
        "averaged_twice",
        "You divide by m twice. A mean has already been divided by it.",
        lambda X: len(X) ** 2,
    ),
    (
        "multiplied_by_m",
        "The sum is multiplied by m where it should be divided. Check the brackets.",
        lambda X: 1 / len(X),
    ),
]


class Slip(NamedTuple):
    id: str
    hint: str
    cost: Cost


def divisor_slips(right: Cost) -> Iterator[Slip]:
    """Dividing by something other than m, in the cost, the gradient or both."""

    def over(divisor: Divisor, in_cost: bool, in_gradient: bool) -> Cost:
        def cost(theta: Vector, X: Matrix, y: Vector) -> tuple[float, Vector]:
            J, grad = right(theta, X, y)
            factor = len(X) / divisor(X)
            return J * factor if in_cost else J, grad * factor if in_gradient else grad

        return cost

    yield Slip("not_averaged", SUMMED.format("Each output"), over(lambda X: 1, True, True))
    yield Slip("cost_not_averaged", SUMMED.format("J"), over(lambda X: 1, True, False))
    yield Slip(
        "gradient_not_averaged", SUMMED.format("The gradient"), over(lambda X: 1, False, True)
    )
    for id, hint, divisor in WRONG_DIVISORS:
        for places in (True, True), (True, False), (False, True):
            yield Slip(id, hint, over(divisor, *places))


def loss_slips(
    right: Cost, hypothesis: Hypothesis, table: list[tuple[str, str, list[Loss]]]
) -> Iterator[Slip]:
    """A wrong cost beside a right gradient."""

    def with_loss(loss: Loss) -> Cost:
        return lambda theta, X, y: (np.mean(loss(y, hypothesis(X @ theta))), right(theta, X, y)[1])

    for id, hint, losses in table:
        for loss in losses:
            yield Slip(id, hint, with_loss(loss))


def gradient_slips(right: Cost, hypothesis: Hypothesis) -> Iterator[Slip]:
    """A right cost beside a wrong gradient."""

    def slip(id: str, hint: str, gradient: Callable[[Matrix, Vector, Vector], Any]) -> Slip:
        def cost(theta: Vector, X: Matrix, y: Vector) -> tuple[float, Vector]:
            return right(theta, X, y)[0], gradient(X, hypothesis(X @ theta), y) / len(X)

        return Slip(id, hint, cost)

    yield slip(
        "gradient_zero",
        "The errors on the examples never reach the gradient: that part of it is still zero.",
        lambda X, h, y: np.zeros(X.shape[1]),
    )
    yield slip(
        "gradient_sign",
        "The errors in the gradient have the wrong sign. Check the order of the subtraction.",
        lambda X, h, y: X.T @ (y - h),
    )
    yield slip(
        "gradient_halved",
        "The errors' part of the gradient is half its size. The derivative has no ½.",
        lambda X, h, y: X.T @ (h - y) / 2,
    )
    yield slip(
        "features_left_out",
        "Every weight gets the same average error. Each example's error must be weighted by "
        "the feature that goes with that weight.",
        lambda X, h, y: np.full(X.shape[1], np.sum(h - y)),
    )
    yield slip(
        "summed_too_early",
        "The errors are added up before they meet the features. Multiply first, then sum.",
        lambda X, h, y: X.sum(axis=0) * np.sum(h - y),
    )
    yield slip(
        "last_example_only",
        "Only the last example reaches the gradient. Each one must add to a running total.",
        lambda X, h, y: X[-1] * (h - y)[-1],
    )
    yield slip(
        "labels_left_out",
        "The gradient ignores y. It is built from the difference between h and y.",
        lambda X, h, y: X.T @ h,
    )
    yield slip(
        "three_weights_only",
        "Only the first three weights get a gradient. X may have any number of columns.",
        lambda X, h, y: X.T @ (h - y) * (np.arange(X.shape[1]) < 3),
    )


def example_slips(right: Cost) -> Iterator[Slip]:
    """Mistakes in which examples are counted, or how they are paired with their labels."""

    def only(rows: slice) -> Cost:
        def cost(theta: Vector, X: Matrix, y: Vector) -> tuple[float, Vector]:
            if len(X) == 1:
                return 0, np.zeros_like(theta)
            J, grad = right(theta, X[rows], y[rows])
            return J * (1 - 1 / len(X)), grad * (1 - 1 / len(X))

        return cost

    skipped = "The {} example is left out of the sum. Check where the loop {}."
    yield Slip("first_example_skipped", skipped.format("first", "starts"), only(slice(1, None)))
    yield Slip("last_example_skipped", skipped.format("last", "ends"), only(slice(-1)))

    def every_pair(times_m: bool, in_gradient: bool) -> Cost:
        def cost(theta: Vector, X: Matrix, y: Vector) -> tuple[float, Vector]:
            J, grad = right(theta, np.repeat(X, len(y), axis=0), np.tile(y, len(y)))
            factor = len(y) if times_m else 1
            return J * factor, grad * factor if in_gradient else right(theta, X, y)[1]

        return cost

    for times_m in True, False:
        for in_gradient in True, False:
            yield Slip("row_against_column", BROADCAST, every_pair(times_m, in_gradient))


def add_wrong_m_mistakes(part: Part, X_at: int, wide: bool = True) -> None:
    """A wrong m, used throughout. X is input number `X_at`, and `wide` in a case for points."""

    def with_m(m: Callable[[Matrix], int]) -> Callable[..., Any]:
        def variant(*inputs: Any) -> Any:
            X, outputs = inputs[X_at], part(*inputs)
            factor = len(X) / m(X)
            if isinstance(outputs, tuple):
                return tuple(output * factor for output in outputs)
            return outputs * factor

        return variant

    if wide:
        part.mistake("longer_side_as_m", LONGER_SIDE)(with_m(lambda X: max(X.shape)))
    part.mistake(
        "elements_as_m", "You divide by the number of elements of X. m is its number of rows."
    )(with_m(lambda X: X.size))
    for size in COURSE_SIZES:
        part.mistake(
            "m_hard_coded", "You divide by the same number whatever the data. Take m from X or y."
        )(with_m(partial(lambda X, size: size, size=size)))


def add_size_cases(part: Part, problem: Callable[[Generator, int, int], Values]) -> None:
    """The cases of a formula over the examples. `problem(rng, m, n)` draws its inputs.

    No X is square, so that a product the wrong way round cannot conform.
    """
    part.case("20 examples and 2 features")(lambda rng: problem(rng, 20, 3))
    part.case("more features")(lambda rng: problem(rng, 31, 6))
    part.case("fewer examples than features")(lambda rng: problem(rng, 4, 7))
    part.case("data of another size", hidden=True)(lambda rng: problem(rng, *any_size(rng)))
    part.case("a single example", edge=True, weight=0)(lambda rng: problem(rng, 1, 3))
