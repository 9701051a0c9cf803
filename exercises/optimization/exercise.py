"""The parts of `optimization`."""

import reference

from ..common.descent import descent
from .ascent import gradient_ascent, stochastic_gradient_ascent
from .fit_logistic import fit_logistic
from .hessian import hessian
from .log_likelihood import log_likelihood
from .newton import newton
from .perceptron import perceptron
from .sigmoid_gradient import sigmoid_gradient

__all__ = [
    "fit_logistic",
    "gradient_ascent",
    "hessian",
    "log_likelihood",
    "logistic_gradient_descent",
    "newton",
    "perceptron",
    "sigmoid_gradient",
    "stochastic_gradient_ascent",
]

logistic_gradient_descent = descent(
    reference.logistic_gradient_descent, logistic=True, regularised=False
)
