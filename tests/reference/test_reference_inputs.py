"""What every function does with its inputs: leaves them alone, and refuses bad ones clearly."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_equal

import reference as ref

ON_DATA = [
    function
    for function in (getattr(ref, name) for name in ref.__all__)
    if inspect.isfunction(function) and "X" in inspect.signature(function).parameters
]
X, Y = [[1, 0], [1, 1], [1, 2]], [0, 1, 0]


@pytest.mark.parametrize("function", ON_DATA)
def test_inputs_are_not_written_to_and_columns_are_as_good_as_vectors(problem, function):
    X, y, theta = problem
    y = y + 1.0 if function is ref.one_vs_all else y.astype(float)
    arrays = {"X": X, "X_new": X, "y": y, "theta": theta, "all_theta": np.eye(2, 5)}
    for array in arrays.values():
        array.flags.writeable = False
    flat = arrays | {"alpha": 0.1, "lambda_": 1, "num_iters": 1, "num_epochs": 1, "num_labels": 2}
    columns = flat | {"y": y[:, None], "theta": theta[:, None]}
    names = inspect.signature(function).parameters
    assert_equal(function(*map(columns.get, names)), function(*map(flat.get, names)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ref.cost_function([0, 0, 0], X, Y), "lack the ones column"),
        (lambda: ref.cost_function([0, 0], X, [1]), "3 rows but y has 1"),
        (lambda: ref.cost_function([0, 0], X, [1, 2, 1]), "zeros and ones"),
        (lambda: ref.cost_function([0], [1, 2, 3], Y), "must be a matrix"),
        (lambda: ref.cost_function([0, 0], X, X), "must be a vector"),
        (lambda: ref.cost_function([0], np.ones((0, 1)), []), "no examples"),
        (lambda: ref.cost_function_reg([0, 0], X, Y, -1), "0 or more"),
        (lambda: ref.predict([np.nan, 0], X), "finite"),
        (lambda: ref.one_vs_all(X, Y, 2, 1), "from 1 to 2, but y holds 0"),
        (lambda: ref.one_vs_all(X, [1, 2, 3], 2, 1), "y holds 3"),
        (lambda: ref.one_vs_all(X, [1, 2, 1.5], 2, 1), "y holds 1.5"),
        (lambda: ref.one_vs_all([[1], [np.nan]], [1, 2], 2, 1), r"X\[1, 0\] is nan"),
        (lambda: ref.predict_one_vs_all(np.eye(2), X), "without the ones column"),
        (lambda: ref.gradient_descent(X, Y, [0, 0], 0.1, 2.5), "whole number"),
        (lambda: ref.normal_eqn(X, [0, 1, np.inf]), "finite"),
        (lambda: ref.linear_classify(X, Y, [[1]]), "X_new has 1"),
        (lambda: ref.map_feature([1, 2], [1]), "X2 has 1"),
        (lambda: ref.line_boundary([1, 0, 0]), "no boundary"),
        (lambda: ref.line_boundary([1, 2]), "3 weights"),
        (lambda: ref.ellipse_boundary([1, 0, 0, 1, 1]), "no boundary"),
        (lambda: ref.ellipse_boundary([1, 0, 0, 1, -1]), "no ellipse"),
        (lambda: ref.gradient_error(lambda t: (0, 0), [1, 2]), "grad has 1"),
    ],
)
def test_clear_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
