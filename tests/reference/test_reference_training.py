"""Each way of learning theta against scikit-learn or a worked example, then awkward data."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import linear_model as sk
from sklearn.datasets import load_digits

import reference as ref

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ZEROS = np.zeros(4)


def weights(model):
    return np.r_[np.ravel(model.intercept_), np.ravel(model.coef_)]


def logistic_optimum(X, y, lambda_):
    C = 1 / max(lambda_, 1e-12)
    model = sk.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)
    return weights(model.fit(X[:, 1:], y))


LOGISTIC_TRAINERS = {
    "newton": lambda X, y: ref.newton(X, y, np.zeros(X.shape[1]), 50),
    "fit_logistic": ref.fit_logistic,
    "one_vs_all": lambda X, y: ref.one_vs_all(X[:, 1:], y + 1, 2, 0)[1],
}
every_trainer = pytest.mark.parametrize("train", LOGISTIC_TRAINERS.values(), ids=LOGISTIC_TRAINERS)


@every_trainer
@pytest.mark.parametrize("units", [1, [1, 1e-9, 1, 1e9]])
def test_the_optimum_whatever_the_units(problem, train, units):
    X, y, _ = problem
    assert_allclose(train(X * units, y) * units, logistic_optimum(X, y, 0), atol=1e-6)


@every_trainer
def test_a_singular_hessian_changes_no_prediction(problem, train):
    X, y, _ = problem
    padded = np.c_[X, X[:, 1], np.full(60, 3.0), np.zeros(60)]
    assert_allclose(padded @ train(padded, y), X @ logistic_optimum(X, y, 0), atol=1e-5)


@every_trainer
@pytest.mark.parametrize("m", [3, 60])
def test_separable_data_is_separated(problem, train, m):
    X, _, theta = problem
    X, y = X[:m], (X[:m] @ theta > 0).astype(int)
    assert_array_equal(ref.predict(train(X, y), X), y)


def test_newton_holds_steady_long_after_separating():
    X, y = ref.add_ones([[0], [1], [2], [3]]), [0, 0, 1, 1]
    assert_array_equal(ref.predict(ref.newton(X, y, [0, 0], 1000), X), y)


def test_one_newton_step_from_zero_is_least_squares(problem):
    X, y, _ = problem
    assert_allclose(ref.newton(X, y, ZEROS, 1), np.linalg.pinv(X) @ (4 * y - 2))


def test_newton_says_when_it_runs_away(problem):
    X, y, _ = problem
    with pytest.raises(ValueError, match="run away"):
        ref.newton(X, y, [9, -9, 9, 9], 20)


def test_newton_root():
    assert ref.newton_root(lambda x: x * x - 2, lambda x: 2 * x, 1) == pytest.approx(math.sqrt(2))
    with pytest.raises(ValueError, match="derivative is 0"):
        ref.newton_root(lambda x: x * x - 2, lambda x: 2 * x, 0)
    with pytest.raises(ValueError, match="No root"):
        ref.newton_root(lambda x: x**3 - 2 * x + 2, lambda x: 3 * x * x - 2, 0)


@pytest.mark.parametrize(("m", "lambda_"), [(400, 0.01), (400, 10), (30, 1)])
def test_one_vs_all_reaches_each_optimum(m, lambda_):
    pixels, digits = (part[:m] for part in load_digits(return_X_y=True))
    X = ref.add_ones(pixels)
    for digit, theta in enumerate(ref.one_vs_all(pixels, digits + 1, 10, lambda_)):
        y = digits == digit
        best, _ = ref.cost_function_reg(logistic_optimum(X, y, lambda_), X, y, lambda_)
        assert ref.cost_function_reg(theta, X, y, lambda_)[0] <= best * (1 + 1e-9)


def test_a_class_without_examples_is_never_predicted(problem):
    X, y, _ = problem
    all_theta = ref.one_vs_all(X[:, 1:], 2 * y + 1, 3, 1)
    assert set(ref.predict_one_vs_all(all_theta, X[:, 1:])) == {1, 3}


def test_descent_reaches_the_optimum(problem):
    X, y, theta = problem
    ridge = weights(sk.Ridge(alpha=3).fit(X[:, 1:], y))
    least_squares = weights(sk.LinearRegression().fit(X[:, 1:], y))
    for found, expected in [
        (ref.logistic_gradient_descent(X, y, theta, 4, 400)[0], logistic_optimum(X, y, 0)),
        (ref.gradient_ascent(X, y, theta, 0.06, 400), logistic_optimum(X, y, 0)),
        (ref.gradient_descent_reg(X, y, theta, 3, 3, 200)[0], logistic_optimum(X, y, 3)),
        (ref.gradient_descent(X, y, theta, 0.5, 200)[0], least_squares),
        (ref.linear_gradient_descent_reg(X, y, theta, 0.5, 3, 200)[0], ridge),
        (ref.normal_eqn(X, y), least_squares),
        (ref.normal_eqn_reg(X, y, 3), ridge),
    ]:
        assert_allclose(found, expected, atol=1e-6)


def test_one_step_and_when_the_history_is_recorded(problem):
    X, y, theta = problem
    uphill = sum((label - expit(x @ theta)) * x for x, label in zip(X, y, strict=True))
    assert_allclose(ref.gradient_ascent(X, y, theta, 0.1, 1), theta + 0.1 * uphill)
    after, history = ref.gradient_descent_reg(X, y, theta, 0.1, 6, 1)
    assert_allclose(after, theta * [1, 0.99, 0.99, 0.99] + 0.1 * uphill / 60)
    assert_allclose(history, [ref.cost_function_reg(after, X, y, 6)[0]])
    after, history = ref.gradient_descent([[1], [1]], [2, 4], [1], 0.5, 2)
    assert (after.tolist(), history.tolist()) == ([2.5], [1, 0.625])


@pytest.mark.parametrize(
    ("learn", "model", "loss"),
    [
        (ref.lms, sk.SGDRegressor, "squared_error"),
        (ref.stochastic_gradient_ascent, sk.SGDClassifier, "log_loss"),
        (ref.perceptron, sk.SGDClassifier, "perceptron"),
    ],
)
def test_online_rules_follow_scikit_learn_step_for_step(problem, learn, model, loss):
    X, y, theta = problem
    schedule = {"learning_rate": "constant", "eta0": 0.05, "max_iter": 3, "tol": None}
    fitted = model(loss=loss, penalty=None, shuffle=False, fit_intercept=False, **schedule)
    fitted.fit(X, y, coef_init=theta.copy())
    assert_allclose(learn(X, y, theta, 0.05, 3), fitted.coef_.ravel())


def test_the_perceptron_calls_a_tie_one():
    assert_array_equal(ref.perceptron([[1, 2]], [1], [0, 0], 1, 1), [0, 0])
    assert_array_equal(ref.perceptron([[1, 2]], [0], [0, 0], 1, 1), [-1, -2])


def test_normal_equations_with_fewer_examples_than_weights(problem):
    X, y = problem[0][:3], [1, 2, 4]
    assert_allclose(ref.normal_eqn(X, y), np.linalg.pinv(X) @ y)
    assert_allclose(ref.normal_eqn_reg(X, y, 2), weights(sk.Ridge(alpha=2).fit(X[:, 1:], y)))


def test_an_outlier_misleads_the_linear_classifier():
    X, y = ref.add_ones([[1], [2], [3], [4], [40]]), [0, 0, 1, 1, 1]
    assert_array_equal(ref.linear_classify(X[:4], y[:4], X), y)
    expected = sk.LinearRegression().fit(X, y).predict(X) >= 0.5
    assert_array_equal(ref.linear_classify(X, y, X), expected)
    assert expected.tolist() != y
