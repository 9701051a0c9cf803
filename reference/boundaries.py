"""Decision boundaries in the plane: the points where θᵀx = 0, and so h = 0.5."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Matrix, Vector, as_vector


def _weights(theta: ArrayLike, *features: str) -> Vector:
    theta = as_vector(theta, "theta")
    if len(theta) != len(features):
        raise ValueError(
            f"theta needs {len(features)} weights, for {', '.join(features)}, but has {len(theta)}."
        )
    return theta


def line_boundary(theta: ArrayLike, half_length: float = 1.0) -> Matrix:
    """Two points on the line θ₀ + θ₁x₁ + θ₂x₂ = 0, which may be vertical.

    theta is (3,). The result is (2, 2), a point to a row, each half_length away from the
    line's closest point to the origin.
    """
    theta = _weights(theta, "1", "x₁", "x₂")
    length = np.hypot(theta[1], theta[2])
    if length == 0:
        raise ValueError("There is no boundary: θ₁ and θ₂ are 0, so every point gets one class.")
    normal = theta[1:] / length
    closest, along = -theta[0] / length * normal, np.array([normal[1], -normal[0]])
    return np.array([closest - half_length * along, closest + half_length * along])


def ellipse_boundary(theta: ArrayLike, num_points: int = 200) -> Matrix:
    """Points round the circle or ellipse θ₀ + θ₁x₁ + θ₂x₂ + θ₃x₁² + θ₄x₂² = 0.

    theta is (5,). The result is (num_points, 2), a point to a row, and ends where it began.
    """
    theta = _weights(theta, "1", "x₁", "x₂", "x₁²", "x₂²")
    linear, square = theta[1:3], theta[3:]
    if not square.prod() > 0:
        raise ValueError("The boundary is no ellipse: θ₃ and θ₄ must be both above or below 0.")
    centre = -linear / (2 * square)
    squared_radii = (square @ centre**2 - theta[0]) / square
    if not squared_radii[0] > 0:
        raise ValueError("There is no boundary: θᵀx never changes sign.")
    angle = np.linspace(0, 2 * np.pi, num_points)
    return np.asarray(centre + np.sqrt(squared_radii) * np.c_[np.cos(angle), np.sin(angle)])
