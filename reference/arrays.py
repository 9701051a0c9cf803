"""Array types, and the checks that turn a wrong shape into an error, never a broadcast."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Labels = NDArray[np.int64]


def as_matrix(X: ArrayLike, name: str = "X") -> Matrix:
    """X as a two-dimensional array of floats."""
    matrix = np.asarray(X, dtype=float)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must be a matrix, but its shape is {matrix.shape}.")
    return matrix


def as_vector(values: ArrayLike, name: str) -> Vector:
    """A one-dimensional copy of a number, a row or a column."""
    vector = np.array(values, dtype=float)
    if sum(length != 1 for length in vector.shape) > 1:
        raise ValueError(f"{name} must be a vector, but its shape is {vector.shape}.")
    return vector.ravel()


def as_weights(theta: ArrayLike, X: Matrix) -> Vector:
    """A copy of theta, which must hold a weight for each column of X."""
    theta = as_vector(theta, "theta")
    if len(theta) != X.shape[1]:
        hint = " Does X lack the ones column?" if len(theta) == X.shape[1] + 1 else ""
        raise ValueError(f"theta has {len(theta)} weights but X has {X.shape[1]} columns.{hint}")
    return theta


def as_examples(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """X as (m, n) and y as (m,), with m at least 1."""
    X, y = as_matrix(X), as_vector(y, "y")
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)} values.")
    if len(y) == 0:
        raise ValueError("X and y hold no examples.")
    return X, y


def as_binary_examples(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """As `as_examples`, for labels of 0 and 1 (or probabilities between them)."""
    X, y = as_examples(X, y)
    outside = y[~((y >= 0) & (y <= 1))]
    if outside.size:
        raise ValueError(f"y must hold zeros and ones, but it holds {outside[0]:g}.")
    return X, y


def require_finite(**arrays: Array) -> None:
    """Refuse a NaN or an infinity, on which a solver would fail obscurely."""
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            place = np.argwhere(~np.isfinite(array))[0].tolist()
            raise ValueError(f"{name}{place} is {array[tuple(place)]}; it must be a finite number.")


def require_non_negative(**numbers: float) -> None:
    """Refuse a negative or NaN setting."""
    for name, number in numbers.items():
        if not number >= 0:
            raise ValueError(f"{name} must be 0 or more, but it is {number}.")


def as_count(number: float, name: str) -> int:
    """A whole number from 0 up. 50.0 will do, since Octave's numbers are all doubles."""
    if not (number >= 0 and float(number).is_integer()):
        raise ValueError(f"{name} must be a whole number, 0 or more, but it is {number}.")
    return int(number)
