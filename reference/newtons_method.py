"""Newton's method: for a root, as the lecture applies it to J, and safeguarded for training."""

import math
from collections.abc import Callable
from functools import partial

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


def _newton_step(H: Matrix, grad: Vector, invertible: bool = False) -> Vector:
    """H⁻¹ grad, with no movement in the directions where H is singular."""
    # A unit diagonal keeps a feature's units from passing for singularity.
    scale = np.sqrt(np.diag(H))
    scale[scale == 0] = 1
    H, grad = H / scale / scale[:, None], grad / scale
    step = np.linalg.solve(H, grad) if invertible else np.linalg.lstsq(H, grad)[0]
    return np.asarray(step / scale)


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
    """The θ that minimises `cost_function_reg`, by Newton steps of adjusted length from θ = 0.

    X is (m, n) with the ones column, y is (m,) of zeros and ones. Where there is no minimum
    (one class only, or λ = 0 and separable data), it stops once J is about 1e-15.
    """
    m, n = X.shape
    cost = partial(cost_function_reg, X=X, y=y, lambda_=lambda_)
    H_penalty = np.diag(np.r_[0, np.full(n - 1, lambda_ / m)])
    theta = np.zeros(n)
    J, grad = cost(theta)
    for _ in range(200):
        H = hessian(theta, X) + H_penalty
        step = _newton_step(H, grad, invertible=lambda_ / m > 1e-10 * H.max())
        fall = grad @ step
        J_new, grad_new = cost(theta - step)
        # A cost is far cheaper than a Hessian: go on while the slope is steep, back off if J rose.
        while J_new < J and grad_new @ step > 0.2 * (grad @ step) > 0:
            step *= 1.5
            J_new, grad_new = cost(theta - step)
        while J_new > J:
            step /= 2
            J_new, grad_new = cost(theta - step)
        theta, J, grad = theta - step, J_new, grad_new
        # The step just taken roughly squares the relative error.
        if fall <= 1e-8 * J + 1e-15:
            return theta
    raise ValueError("Training did not converge. Normalise the features or raise lambda_.")
