"""The parts of `multiclass`."""

from ..common.one_vs_all import one_vs_all
from ..common.regularized_cost import cost_function_reg as lr_cost_function
from .predict_one_vs_all import predict_one_vs_all

__all__ = ["lr_cost_function", "one_vs_all", "predict_one_vs_all"]
