"""One example at a time: the single rule θ := θ + α(y − h(x))x, with three hypotheses h."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from reference.arrays import Matrix, Vector, as_binary_examples, as_count, as_examples, as_weights
from reference.logistic import sigmoid


def _learn(
    h: Callable[[float], float],
    X: Matrix,
    y: Vector,
    theta: ArrayLike,
    alpha: float,
    num_epochs: int,
) -> Vector:
    weights = as_weights(theta, X)
    for _ in range(as_count(num_epochs, "num_epochs")):
        for x, target in zip(X, y, strict=True):
            weights += alpha * (target - h(x @ weights)) * x
    return weights


def lms(X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_epochs: int) -> Vector:
    """θ := θ + α(y − θᵀx)x for each row x in order, num_epochs times over.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    """
    X, y = as_examples(X, y)
    return _learn(lambda z: z, X, y, theta, alpha, num_epochs)


def stochastic_gradient_ascent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_epochs: int
) -> Vector:
    """θ := θ + α(y − g(θᵀx))x for each row x in order, num_epochs times over.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    X, y = as_binary_examples(X, y)
    return _learn(lambda z: float(sigmoid(z)), X, y, theta, alpha, num_epochs)


def perceptron(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_epochs: int
) -> Vector:
    """θ := θ + α(y − h)x for each row x in order, where h is 1 if θᵀx ≥ 0 and 0 if not.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,).
    """
    X, y = as_binary_examples(X, y)
    return _learn(lambda z: float(z >= 0), X, y, theta, alpha, num_epochs)
