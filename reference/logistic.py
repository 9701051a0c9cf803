"""The logistic model: hypothesis, costs, derivatives and predictions."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import (
    Array,
    Labels,
    Matrix,
    Vector,
    as_binary_examples,
    as_matrix,
    as_weights,
    require_finite,
)
from reference.penalty import penalty


def sigmoid(z: ArrayLike) -> Array:
    """g(z) = 1 / (1 + e⁻ᶻ), element by element, for z of any shape."""
    z = np.asarray(z, dtype=float)
    # For z < 0 this is eᶻ / (1 + eᶻ): the same number, with no exponent that can overflow.
    g: Array = np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))
    return g


def sigmoid_gradient(z: ArrayLike) -> Array:
    """g′(z) = g(z)(1 − g(z)), element by element, for z of any shape."""
    z = np.asarray(z, dtype=float)
    return sigmoid(z) * sigmoid(-z)


def predict_probability(theta: ArrayLike, X: ArrayLike) -> Vector:
    """h = g(Xθ), the probability that y = 1 for each example.

    theta is (n,), X is (m, n) with the ones column, and the result is (m,).
    """
    X = as_matrix(X)
    return sigmoid(X @ as_weights(theta, X))


def predict(theta: ArrayLike, X: ArrayLike) -> Labels:
    """1 where g(Xθ) ≥ 0.5, and 0 elsewhere.

    theta is (n,), X is (m, n) with the ones column, and the result is (m,).
    """
    h = predict_probability(theta, X)
    require_finite(h=h)
    return (h >= 0.5).astype(np.int64)


def cost_if_positive(z: ArrayLike) -> Array:
    """−log h, the cost of an example with y = 1, where h = g(z) and z = θᵀx has any shape."""
    cost: Array = np.logaddexp(0, -np.asarray(z, dtype=float))
    return cost


def cost_if_negative(z: ArrayLike) -> Array:
    """−log(1 − h), the cost of an example with y = 0, where h = g(z) and z has any shape."""
    return cost_if_positive(-np.asarray(z, dtype=float))


def cost_function(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[float, Vector]:
    """J = mean of −y log h − (1 − y) log(1 − h) for h = g(Xθ), and its gradient Xᵀ(h − y) / m.

    theta is (n,), X is (m, n) with the ones column, y is (m,) of zeros and ones.
    """
    X, y = as_binary_examples(X, y)
    z = X @ as_weights(theta, X)
    J = np.mean(y * cost_if_positive(z) + (1 - y) * cost_if_negative(z))
    # This is h − y, in a form that keeps its digits where h rounds to 1.
    error = (1 - y) * sigmoid(z) - y * sigmoid(-z)
    return float(J), X.T @ error / len(y)


def cost_function_reg(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: float
) -> tuple[float, Vector]:
    """`cost_function` plus λ/(2m) · Σ θⱼ² over every weight but the first, and its gradient.

    theta is (n,), X is (m, n) with the ones column, y is (m,) of zeros and ones.
    """
    X = as_matrix(X)
    J, grad = cost_function(theta, X, y)
    J_penalty, grad_penalty = penalty(as_weights(theta, X), lambda_, len(X))
    return J + J_penalty, grad + grad_penalty


def log_likelihood(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """ℓ(θ) = Σ y log h + (1 − y) log(1 − h) for h = g(Xθ): a sum, equal to −mJ.

    theta is (n,), X is (m, n) with the ones column, y is (m,) of zeros and ones.
    """
    X = as_matrix(X)
    J, _ = cost_function(theta, X, y)
    return -len(X) * J


def hessian(theta: ArrayLike, X: ArrayLike) -> Matrix:
    """H = Xᵀ diag(h(1 − h)) X / m, the second derivatives of the mean cost J.

    theta is (n,), X is (m, n) with the ones column, and the result is (n, n).
    """
    X = as_matrix(X)
    # As AᵀA, the product takes half the work and is exactly symmetric.
    A = X * np.sqrt(sigmoid_gradient(X @ as_weights(theta, X)))[:, None]
    return A.T @ A / len(X)


def squared_error_cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Σ (g(Xθ) − y)² / (2m): linear regression's cost, which a sigmoid makes non-convex.

    theta is (n,), X is (m, n) with the ones column, y is (m,) of zeros and ones.
    """
    X, y = as_binary_examples(X, y)
    return float(np.mean((predict_probability(theta, X) - y) ** 2) / 2)
