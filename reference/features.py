"""Building and scaling the columns of X."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Matrix, Vector, as_count, as_matrix, as_vector


def add_ones(X: ArrayLike) -> Matrix:
    """[1 X]: X is (m, n) and the result is (m, n + 1)."""
    X = as_matrix(X)
    return np.column_stack([np.ones(len(X)), X])


def map_feature(X1: ArrayLike, X2: ArrayLike, degree: int = 6) -> Matrix:
    """Every product x₁ⁱx₂ʲ with i + j ≤ degree, in the order 1, x₁, x₂, x₁², x₁x₂, x₂², …

    X1 and X2 are (m,). The result is (m, (degree + 1)(degree + 2) / 2): 28 columns for degree 6.
    """
    X1, X2 = as_vector(X1, "X1"), as_vector(X2, "X2")
    if len(X1) != len(X2):
        raise ValueError(f"X1 has {len(X1)} values but X2 has {len(X2)}.")
    totals = range(as_count(degree, "degree") + 1)
    return np.column_stack(
        [X1 ** (total - j) * X2**j for total in totals for j in range(total + 1)]
    )


def feature_normalize(X: ArrayLike) -> tuple[Matrix, Vector, Vector]:
    """(X − μ) / σ, with each column's mean μ and sample standard deviation σ (divisor m − 1).

    X is (m, n) without the ones column; mu and sigma are (n,). A constant column becomes zeros
    and its sigma is 1, so that (X_new − mu) / sigma is always defined.
    """
    X = as_matrix(X)
    if len(X) == 0:
        raise ValueError("X holds no examples.")
    # Compared directly: rounding leaves a column of 0.1s with a deviation that is not quite 0.
    constant = np.ptp(X, axis=0) == 0
    mu = np.where(constant, X[0], X.mean(axis=0))
    sigma = np.ones_like(mu) if constant.all() else np.where(constant, 1, X.std(axis=0, ddof=1))
    return (X - mu) / sigma, mu, sigma
