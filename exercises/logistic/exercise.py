"""The parts of `logistic`."""

from ..common.one_vs_all import one_vs_all
from .cost_function import cost_function
from .predict import predict
from .sigmoid import sigmoid

__all__ = ["cost_function", "one_vs_all", "predict", "sigmoid"]
