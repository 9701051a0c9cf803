"""The lecture's algorithms, on NumPy and SciPy.

Vectors are one-dimensional, X holds the ones column unless a docstring says otherwise, the
first weight is never penalised, class labels run from 1, and no function changes its inputs.
"""

from reference.arrays import Labels, Matrix, Vector
from reference.boundaries import ellipse_boundary, line_boundary
from reference.descent import (
    gradient_ascent,
    gradient_descent,
    gradient_descent_reg,
    linear_gradient_descent_reg,
    logistic_gradient_descent,
)
from reference.features import add_ones, feature_normalize, map_feature
from reference.fitting import fit_logistic
from reference.gradient_check import gradient_error, numerical_gradient
from reference.linear import (
    compute_cost,
    linear_classify,
    linear_reg_cost_function,
    normal_eqn,
    normal_eqn_reg,
)
from reference.logistic import (
    cost_function,
    cost_function_reg,
    cost_if_negative,
    cost_if_positive,
    hessian,
    log_likelihood,
    predict,
    predict_probability,
    sigmoid,
    sigmoid_gradient,
    squared_error_cost,
)
from reference.multiclass import class_probabilities, one_vs_all, predict_one_vs_all
from reference.newtons_method import newton, newton_root
from reference.online import lms, perceptron, stochastic_gradient_ascent
from reference.optimize import Minimum, minimize, optimset

__all__ = [
    "Labels",
    "Matrix",
    "Minimum",
    "Vector",
    "add_ones",
    "class_probabilities",
    "compute_cost",
    "cost_function",
    "cost_function_reg",
    "cost_if_negative",
    "cost_if_positive",
    "ellipse_boundary",
    "feature_normalize",
    "fit_logistic",
    "gradient_ascent",
    "gradient_descent",
    "gradient_descent_reg",
    "gradient_error",
    "hessian",
    "line_boundary",
    "linear_classify",
    "linear_gradient_descent_reg",
    "linear_reg_cost_function",
    "lms",
    "log_likelihood",
    "logistic_gradient_descent",
    "map_feature",
    "minimize",
    "newton",
    "newton_root",
    "normal_eqn",
    "normal_eqn_reg",
    "numerical_gradient",
    "one_vs_all",
    "optimset",
    "perceptron",
    "predict",
    "predict_one_vs_all",
    "predict_probability",
    "sigmoid",
    "sigmoid_gradient",
    "squared_error_cost",
    "stochastic_gradient_ascent",
]
