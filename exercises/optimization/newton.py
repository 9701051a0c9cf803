"""newton: cases and mistakes."""

from collections.abc import Callable

import numpy as np

import reference
from grader.author import ANY, Generator, Part, Values
from reference import Matrix, Vector

from ..common import update_mistakes as loop
from ..common.data import features, moderate_weights, noisy_labels
from .ascent import BOUNDARY

newton = Part(reference.newton)


def _inputs(rng: Generator, m: int, n: int, num_iters: int) -> Values:
    """A start near 0, from which full steps are safe, and too few of them to converge."""
    X = features(rng, m, n)
    return X, noisy_labels(rng, X), moderate_weights(rng, X, largest_z=1), num_iters


newton.case("a single step")(lambda rng: _inputs(rng, 24, 4, 1))
newton.case("3 steps on 2 features", plot=BOUNDARY)(lambda rng: _inputs(rng, 40, 3, 3))
newton.case("more features")(lambda rng: _inputs(rng, 45, 6, 2))
newton.case("data of another size", hidden=True)(
    lambda rng: _inputs(rng, int(rng.integers(50, 70)), 5, 3)
)

Step = Callable[[Matrix, Vector, Matrix, Vector], Vector]
"""What is taken from theta, given H, the gradient, X and the theta at the start."""


def _wrong_step(id: str, hint: str, step: Step) -> None:
    @newton.mistake(id, hint)
    def variant(X: Matrix, y: Vector, start: Vector, num_iters: int) -> Vector:
        theta = start
        for _ in range(num_iters):
            if np.abs(X @ theta).max() > 15:
                # Once the steps have run away, rounding decides where they end.
                return np.full(len(theta), ANY)
            grad = reference.cost_function(theta, X, y)[1]
            theta = theta - step(reference.hessian(theta, X), grad, X, start)
        return theta


def _solve(H: Matrix, grad: Vector) -> Vector:
    return np.asarray(np.linalg.solve(H, grad), dtype=float)


_wrong_step("wrong_direction", loop.WRONG_WAY, lambda H, grad, X, _: -_solve(H, grad))
_wrong_step(
    "step_m_times_too_long",
    "Each step is m times too long. The gradient and H must both be averages, or both sums.",
    lambda H, grad, X, _: _solve(H, grad) * len(X),
)
_wrong_step(
    "step_m_times_too_short",
    "Each step is m times too short. The gradient and H must both be averages, or both sums.",
    lambda H, grad, X, _: _solve(H, grad) / len(X),
)
_FULL = "You take only a part of each step. Newton's method has no learning rate."
_wrong_step("step_shortened", _FULL, lambda H, grad, X, _: _solve(H, grad) * 0.5)
_wrong_step("step_shortened", _FULL, lambda H, grad, X, _: _solve(H, grad) * 0.1)
_wrong_step("step_shortened", _FULL, lambda H, grad, X, _: _solve(H, grad) * 0.01)
_wrong_step(
    "hessian_unused",
    "You step along the gradient alone. Newton's method corrects it with the Hessian.",
    lambda H, grad, X, _: grad,
)
_wrong_step(
    "hessian_not_inverted",
    "The gradient is multiplied by H. The step needs H's inverse.",
    lambda H, grad, X, _: H @ grad,
)
_EACH = "You divide by H's elements. That is not the matrix inverse."
_wrong_step("elementwise_inverse", _EACH, lambda H, grad, X, _: grad / np.diag(H))
_wrong_step("elementwise_inverse", _EACH, lambda H, grad, X, _: (1 / H) @ grad)
_wrong_step(
    "hessian_not_refreshed",
    "The first step is right, but later ones reuse its H. Work H out again from each new theta.",
    lambda H, grad, X, start: _solve(reference.hessian(start, X), grad),
)
_wrong_step(
    "slope_missing",
    "Your H does not depend on theta. Each example is weighted by the sigmoid's slope there.",
    lambda H, grad, X, _: _solve(X.T @ X / len(X), grad),
)


@newton.mistake(
    "gradient_not_refreshed",
    "The first step is right, but later ones reuse its gradient. Work it out from each new theta.",
)
def same_step(X: Matrix, y: Vector, theta: Vector, num_iters: int) -> Vector:
    return np.asarray(theta + num_iters * (newton(X, y, theta, 1) - theta))


@newton.mistake("theta_replaced", loop.REPLACED)
def step_alone(X: Matrix, y: Vector, theta: Vector, num_iters: int) -> Vector:
    if num_iters > 1:
        return np.full(len(theta), ANY)
    return np.asarray(newton(X, y, theta, 1) - theta)


@newton.mistake(
    "sigmoid_missing",
    "The gradient is linear regression's: its error compares y with Xθ, not with h.",
)
def linear_errors(X: Matrix, y: Vector, theta: Vector, num_iters: int) -> Vector:
    if num_iters > 1:
        return np.full(len(theta), ANY)
    return theta - _solve(reference.hessian(theta, X), X.T @ (X @ theta - y) / len(X))


newton.mistake("start_ignored", loop.START_IGNORED)(lambda X, y, t, n: newton(X, y, 0 * t, n))
newton.mistake("one_round_short", loop.ONE_SHORT)(lambda X, y, t, n: newton(X, y, t, n - 1))
newton.mistake("one_round_over", loop.ONE_OVER)(lambda X, y, t, n: newton(X, y, t, n + 1))
newton.mistake("one_round_only", loop.ONCE)(lambda X, y, t, n: newton(X, y, t, 1))
newton.mistake(
    "count_ignored", "You go on until theta settles. Take exactly num_iters steps, then stop."
)(lambda X, y, t, n: newton(X, y, t, 10))
