"""Batch gradient methods: every update looks at all the examples. X holds the ones column."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Vector, as_binary_examples, as_count, as_examples, as_weights
from reference.linear import linear_reg_cost_function
from reference.logistic import cost_function_reg

Cost = Callable[[Vector], tuple[float, Vector]]


def _descend(cost: Cost, theta: Vector, alpha: float, num_iters: int) -> tuple[Vector, Vector]:
    J_history = np.empty(as_count(num_iters, "num_iters"))
    _, grad = cost(theta)
    for i in range(len(J_history)):
        theta = theta - alpha * grad
        J_history[i], grad = cost(theta)
    return theta, J_history


def gradient_descent_reg(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, lambda_: float, num_iters: int
) -> tuple[Vector, Vector]:
    """θ := θ − α(Xᵀ(g(Xθ) − y) + λθ) / m, the first weight not penalised.

    X is (m, n), y is (m,) of zeros and ones, theta is (n,). Returns theta and J_history, the
    regularised cost after each update.
    """
    X, y = as_binary_examples(X, y)
    start = as_weights(theta, X)
    return _descend(lambda t: cost_function_reg(t, X, y, lambda_), start, alpha, num_iters)


def linear_gradient_descent_reg(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, lambda_: float, num_iters: int
) -> tuple[Vector, Vector]:
    """θ := θ − α(Xᵀ(Xθ − y) + λθ) / m, the first weight not penalised.

    X is (m, n), y is (m,), theta is (n,). Returns theta and J_history, the regularised cost
    after each update.
    """
    X, y = as_examples(X, y)
    start = as_weights(theta, X)
    return _descend(lambda t: linear_reg_cost_function(X, y, t, lambda_), start, alpha, num_iters)


def logistic_gradient_descent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Vector, Vector]:
    """θ := θ − αXᵀ(g(Xθ) − y) / m.

    X is (m, n), y is (m,) of zeros and ones, theta is (n,). Returns theta and J_history, the
    cost after each update.
    """
    return gradient_descent_reg(X, y, theta, alpha, 0, num_iters)


def gradient_descent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Vector, Vector]:
    """θ := θ − αXᵀ(Xθ − y) / m, for linear regression.

    X is (m, n), y is (m,), theta is (n,). Returns theta and J_history, the cost after each update.
    """
    return linear_gradient_descent_reg(X, y, theta, alpha, 0, num_iters)


def gradient_ascent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> Vector:
    """θ := θ + αXᵀ(y − g(Xθ)), up the summed log-likelihood: there is no 1/m.

    X is (m, n), y is (m,) of zeros and ones, theta is (n,).
    """
    X, y = as_binary_examples(X, y)
    # ℓ = −mJ, so a step of α up ℓ is a step of mα down J.
    theta, _ = logistic_gradient_descent(X, y, theta, len(y) * alpha, num_iters)
    return theta
