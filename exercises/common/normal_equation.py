"""Mistakes in solving Aθ = Xᵀy, where A is XᵀX with or without a penalty."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.author import ANY, Part
from reference import Matrix, Vector


def solved(A: Matrix, b: Vector) -> Vector:
    """A⁻¹b. Where A is singular, the answer depends on the solver, so any will match."""
    if np.linalg.cond(A) > 1e8:
        return np.full(len(b), ANY)
    return np.asarray(np.linalg.solve(A, b), dtype=float)


def add_solving_mistakes(part: Part, matrix: Callable[..., Matrix]) -> None:
    """`matrix` takes X and any inputs after y, and gives A."""

    def add(id: str, hint: str, theta: Callable[[Matrix, Vector], Any]) -> None:
        part.mistake(id, hint)(lambda X, y, *others: theta(matrix(X, *others), X.T @ y))

    add("not_inverted", "The matrix is multiplied in as it is. It must be inverted.", np.matmul)
    each = "The matrix is inverted element by element. That is not the matrix inverse."
    add("elementwise_inverse", each, lambda A, b: (1 / A) @ b)
    add("elementwise_inverse", each, lambda A, b: b / np.diag(A))
    add(
        "inverse_missing", "You return Xᵀy. That is only the equation's right side.", lambda A, b: b
    )
    add(
        "elementwise_product",
        "The inverse meets Xᵀy element by element, which leaves a matrix. Use a matrix product.",
        lambda A, b: np.linalg.pinv(A) * b,
    )
    part.mistake("extra_weight", "theta has one weight too many. X already holds the ones column.")(
        lambda X, *others: np.full(X.shape[1] + 1, ANY)
    )
