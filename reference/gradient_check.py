"""Checking a gradient against the cost that it claims to be the slope of."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Vector, as_vector, require_finite


def numerical_gradient(
    cost: Callable[[Vector], float], theta: ArrayLike, epsilon: float = 1e-5
) -> Vector:
    """(J(θ + εeⱼ) − J(θ − εeⱼ)) / (2ε) for each weight j. theta and the result are (n,)."""
    theta = as_vector(theta, "theta")
    nudges = epsilon * np.eye(len(theta))
    return np.array([(cost(theta + e) - cost(theta - e)) / (2 * epsilon) for e in nudges])


def gradient_error(
    cost: Callable[[Vector], tuple[float, ArrayLike]], theta: ArrayLike, epsilon: float = 1e-5
) -> float:
    """‖grad − numerical‖ / (‖grad‖ + ‖numerical‖), from 0 (right) to 1.

    cost(theta) returns (J, grad), and theta is (n,). Check away from a minimum: there, both
    gradients are rounding noise.
    """
    theta = as_vector(theta, "theta")
    grad = as_vector(cost(theta.copy())[1], "grad")
    if len(grad) != len(theta):
        raise ValueError(f"grad has {len(grad)} values but theta has {len(theta)}.")
    numerical = numerical_gradient(lambda t: cost(t)[0], theta, epsilon).ravel()
    require_finite(grad=grad, numerical_gradient=numerical)
    size = np.linalg.norm(grad) + np.linalg.norm(numerical)
    return float(np.linalg.norm(grad - numerical) / size) if size else 0.0
