"""Logistic regression the way the lecture ends up doing it: hand the cost to an optimiser."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Vector, as_binary_examples, require_finite
from reference.logistic import cost_function
from reference.optimize import minimize, optimset


def fit_logistic(X: ArrayLike, y: ArrayLike) -> Vector:
    """The θ that minimises `cost_function`, found by `minimize` from θ = 0.

    X is (m, n) with the ones column, y is (m,) of zeros and ones, and the result is (n,).
    Separable data has no minimum; the result is then a finite θ that separates it.
    """
    X, y = as_binary_examples(X, y)
    require_finite(X=X)
    # On columns of one size, the optimiser's tolerances mean the same whatever the units.
    scale = np.abs(X).max(axis=0)
    scale[scale == 0] = 1
    scaled = X / scale
    options = optimset(GradObj="on", Algorithm="bfgs", MaxIter=10_000, TolFun=1e-12, TolX=1e-12)
    result = minimize(lambda theta: cost_function(theta, scaled, y), np.zeros(len(scale)), options)
    if result.exitflag == 0:
        raise ValueError("The fit did not converge. Normalise the features or drop some.")
    return np.asarray(result.x / scale)
