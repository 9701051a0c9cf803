"""Linear regression: its cost, its closed forms, and its use as a classifier."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import (
    Labels,
    Vector,
    as_binary_examples,
    as_examples,
    as_matrix,
    as_weights,
    require_finite,
    require_non_negative,
)
from reference.penalty import penalty


def linear_reg_cost_function(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, lambda_: float
) -> tuple[float, Vector]:
    """J = (‖Xθ − y‖² + λ Σ θⱼ²) / (2m), the first weight not penalised, and its gradient.

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    """
    X, y = as_examples(X, y)
    theta, m = as_weights(theta, X), len(y)
    error = X @ theta - y
    J_penalty, grad_penalty = penalty(theta, lambda_, m)
    return float(error @ error) / (2 * m) + J_penalty, X.T @ error / m + grad_penalty


def compute_cost(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """J = ‖Xθ − y‖² / (2m).

    X is (m, n) with the ones column, y is (m,), theta is (n,).
    """
    J, _ = linear_reg_cost_function(X, y, theta, 0)
    return J


def normal_eqn(X: ArrayLike, y: ArrayLike) -> Vector:
    """θ = (XᵀX)⁻¹Xᵀy. Where XᵀX is singular, the shortest of the θ that fit best.

    X is (m, n) with the ones column, y is (m,), and the result is (n,).
    """
    X, y = as_examples(X, y)
    require_finite(X=X, y=y)
    # Forming XᵀX would square the condition number.
    return np.asarray(np.linalg.lstsq(X, y)[0], dtype=float)


def normal_eqn_reg(X: ArrayLike, y: ArrayLike, lambda_: float) -> Vector:
    """θ = (XᵀX + λL)⁻¹Xᵀy, where L is the identity with a 0 in its first place.

    X is (m, n) with the ones column, y is (m,), and the result is (n,). For λ > 0 the
    solution is unique even when m < n.
    """
    X, y = as_examples(X, y)
    require_non_negative(lambda_=lambda_)
    # The penalty is the squared error of one more example per weight, which asks for √λ θⱼ = 0.
    extra = np.sqrt(lambda_) * np.eye(X.shape[1])[1:]
    return normal_eqn(np.vstack([X, extra]), np.concatenate([y, np.zeros(len(extra))]))


def linear_classify(X: ArrayLike, y: ArrayLike, X_new: ArrayLike) -> Labels:
    """1 where the least-squares fit to (X, y) is at least 0.5 on X_new, and 0 elsewhere.

    X is (m, n) and X_new is (k, n), both with the ones column; y is (m,) of zeros and ones.
    """
    X_new = as_matrix(X_new, "X_new")
    require_finite(X_new=X_new)
    theta = normal_eqn(*as_binary_examples(X, y))
    if X_new.shape[1] != len(theta):
        raise ValueError(f"X has {len(theta)} columns but X_new has {X_new.shape[1]}.")
    return (X_new @ theta >= 0.5).astype(np.int64)
