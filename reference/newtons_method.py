"""Newton's method: for a root, as the lecture applies it to J, and safeguarded for training."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import (
    Matrix,
    Vector,
    as_binary_examples,
    as_count,
    as_weights,
    require_finite,
)
from reference.logistic import cost_function, cost_function_reg, hessian


def newton_root(
    f: Callable[[float], float],
    derivative: Callable[[float], float],
    x: float,
    tolerance: float = 1e-12,
    max_iters: int = 100,
) -> float:
    """A root of f by x := x − f(x) / f′(x), to within tolerance · max(1, |x|)."""
    for _ in range(max_iters):
        value, slope = f(x), derivative(x)
        if value == 0:
            return float(x)
        if slope == 0 or not math.isfinite(slope):
            raise ValueError(f"The derivative is {slope:g} at x = {x:g}. Try another start.")
        step = value / slope
        x -= step
        if math.isfinite(x) and abs(step) <= tolerance * max(1, abs(x)):
            return float(x)
    raise ValueError(f"No root was found in {max_iters} steps. Try another start.")


def _newton_step(H: Matrix, grad: Vector) -> Vector:
    """H⁻¹ grad, with no movement in the directions where H is singular."""
    # A unit diagonal keeps a feature's units from passing for singularity.
    scale = np.sqrt(np.diag(H))
    scale[scale == 0] = 1
    step: Vector = np.linalg.lstsq(H / scale / scale[:, None], grad / scale)[0] / scale
    return step


def newton(X: ArrayLike, y: ArrayLike, theta: ArrayLike, num_iters: int) -> Vector:
    """θ := θ − H⁻¹∇J, num_iters full steps on the logistic cost.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, theta is (n,). A repeated or
    constant feature does no harm. A start so poor that the steps run away is a ValueError.
    """
    X, y = as_binary_examples(X, y)
    weights = as_weights(theta, X)
    require_finite(X=X, theta=weights)
    for _ in range(as_count(num_iters, "num_iters")):
        _, grad = cost_function(weights, X, y)
        H = hessian(weights, X)
        if np.abs(H).max() < np.finfo(float).eps * np.abs(grad).max():
            raise ValueError(
                "Newton's method has run away: every h is 0 or 1, so the Hessian has vanished. "
                "Start from theta = 0."
            )
        weights -= _newton_step(H, grad)
    return weights


def damped_newton(X: Matrix, y: Vector, lambda_: float) -> Vector:
    """The θ that minimises `cost_function_reg`, by Newton steps that are halved until J falls.

    X is (m, n) with the ones column, y is (m,) of zeros and ones.
    """
    m, n = X.shape
    H_penalty = np.diag(np.r_[0, np.full(n - 1, lambda_ / m)])
    theta = np.zeros(n)
    J, grad = cost_function_reg(theta, X, y, lambda_)
    for _ in range(200):
        step = _newton_step(hessian(theta, X) + H_penalty, grad)
        while grad @ step > 1e-12 * J + 1e-15:
            J_new, grad_new = cost_function_reg(theta - step, X, y, lambda_)
            if J_new < J:
                break
            step /= 2
        else:
            return theta
        theta, J, grad = theta - step, J_new, grad_new
    raise ValueError("Training did not converge. Normalise the features or raise lambda_.")
