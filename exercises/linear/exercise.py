"""The parts of `linear`."""

from .compute_cost import compute_cost
from .feature_normalize import feature_normalize
from .iterative import gradient_descent, lms
from .least_squares import linear_classify, normal_eqn

__all__ = [
    "compute_cost",
    "feature_normalize",
    "gradient_descent",
    "linear_classify",
    "lms",
    "normal_eqn",
]
