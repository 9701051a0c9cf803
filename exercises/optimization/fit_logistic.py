"""fitLogistic: cases and mistakes."""

import numpy as np

import reference
from grader.author import ANY, Generator, Part, Values
from reference import Matrix, Vector, add_ones
from reference.newtons_method import damped_newton

from ..common.data import clusters
from ..common.training import ONE_STEP, trained
from .ascent import BOUNDARY


@Part
def fit_logistic(X: Matrix, y: Vector) -> Vector:
    """The θ that minimises the logistic cost."""
    # Not `reference.fit_logistic`, which gives the same: importing SciPy would slow every check.
    return damped_newton(X, y, 0)


@fit_logistic.measure("theta", "cost", objective=True)
def cost(theta: Vector, X: Matrix, y: Vector) -> float:
    z = X @ theta
    return float(np.mean(np.logaddexp(0, z) - y * z))


def _inputs(rng: Generator, m: int, n: int) -> Values:
    """The best weights are large enough for a penalty to show, and small enough to find fast."""
    while True:
        X, labels = clusters(rng, [m // 3, m - m // 3], n, radius=0.55)
        X, y = add_ones(X), labels - 1
        best = trained(X, y[None].astype(float), np.zeros(n + 1))[0]
        if ANY not in best and 1.2 < np.linalg.norm(best[1:]) < 1.5:
            return X, y


fit_logistic.case("5 features")(lambda rng: _inputs(rng, 45, 5))
fit_logistic.case("more features")(lambda rng: _inputs(rng, 60, 7))
# An edge case, because three weights can land near those of another draw by chance.
fit_logistic.case("2 features", edge=True, plot=BOUNDARY)(lambda rng: _inputs(rng, 36, 2))
fit_logistic.case("data of another size", hidden=True)(
    lambda rng: _inputs(rng, int(rng.integers(48, 58)), 6)
)

for _first in 0, 1:
    fit_logistic.mistake("penalised", "Your weights are shrunk by a penalty. This fit has none.")(
        lambda X, y, first=_first: trained(X, y[None], np.r_[first, np.ones(X.shape[1] - 1)])[0]
    )
fit_logistic.mistake(
    "targets_reversed", "Every weight has the wrong sign: the model gives the probability of y = 0."
)(lambda X, y: -fit_logistic(X, y))
fit_logistic.mistake(
    "least_squares", "This is linear regression's fit. Minimise the logistic cost instead."
)(reference.normal_eqn)
fit_logistic.mistake("extra_weight", "theta has one weight too many. X already holds the ones.")(
    lambda X, y: np.full(X.shape[1] + 1, ANY)
)
_COST = "You return the lowest cost. Return the weights that reach it."
fit_logistic.mistake("cost_returned", _COST)(lambda X, y: cost(fit_logistic(X, y), X, y))
fit_logistic.mistake("cost_returned", _COST)(lambda X, y: cost(fit_logistic(X, y), X, y) * len(y))
fit_logistic.mistake("one_step", ONE_STEP, up_to_factor=True)(lambda X, y: X.T @ (y - 0.5))
fit_logistic.mistake("one_step", ONE_STEP, up_to_factor=True)(lambda X, y: X.T @ (0.5 - y))
