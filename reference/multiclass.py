"""One-vs-all classification. Labels run from 1 to K, and these functions add the ones column."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Labels, Matrix, as_count, as_examples, as_matrix, require_finite
from reference.features import add_ones
from reference.logistic import cost_if_positive
from reference.newtons_method import damped_newton


def one_vs_all(X: ArrayLike, y: ArrayLike, num_labels: int, lambda_: float) -> Matrix:
    """For each class k, the θ that minimises the regularised cost of telling y = k from y ≠ k.

    X is (m, n) without the ones column, y is (m,) of labels 1..K, and the result is (K, n + 1).
    """
    X, y = as_examples(X, y)
    require_finite(X=X)
    labels = np.arange(1, as_count(num_labels, "num_labels") + 1)
    strays = np.setdiff1d(y, labels)
    if strays.size:
        raise ValueError(f"Labels must run from 1 to {len(labels)}, but y holds {strays[0]:g}.")
    X = add_ones(X)
    return np.array([damped_newton(X, (y == k).astype(float), lambda_) for k in labels])


def _scores(all_theta: ArrayLike, X: ArrayLike) -> Matrix:
    all_theta, X = as_matrix(all_theta, "all_theta"), as_matrix(X)
    require_finite(all_theta=all_theta, X=X)
    if all_theta.shape[1] != X.shape[1] + 1:
        raise ValueError(
            f"all_theta has {all_theta.shape[1]} columns, so X needs {all_theta.shape[1] - 1} "
            f"(without the ones column), but it has {X.shape[1]}."
        )
    return add_ones(X) @ all_theta.T


def predict_one_vs_all(all_theta: ArrayLike, X: ArrayLike) -> Labels:
    """The class k whose g(θₖᵀx) is largest, for each row x; on a tie, the lowest such k.

    all_theta is (K, n + 1), X is (m, n) without the ones column, and the result is (m,) of 1..K.
    """
    # g is increasing, so θᵀx ranks the classes, and goes on doing so where g rounds to 1.
    return np.asarray(_scores(all_theta, X).argmax(axis=1) + 1, dtype=np.int64)


def class_probabilities(all_theta: ArrayLike, X: ArrayLike) -> Matrix:
    """hₖ / Σ h for hₖ = g(θₖᵀx): the classifiers' outputs, scaled so that each row sums to 1.

    all_theta is (K, n + 1), X is (m, n) without the ones column, and the result is (m, K).
    """
    # In logarithms, so that a row where every h underflows is not 0 / 0.
    log_h = -cost_if_positive(_scores(all_theta, X))
    h = np.exp(log_h - log_h.max(axis=1, keepdims=True))
    return np.asarray(h / h.sum(axis=1, keepdims=True))
