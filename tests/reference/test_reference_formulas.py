"""Each formula against SciPy, scikit-learn, finite differences or a worked example."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from scipy.optimize import approx_fprime
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.preprocessing import PolynomialFeatures

import reference as ref

pytestmark = pytest.mark.filterwarnings("error")
Z = np.array([[-1000, -700, -40, -1], [0, 2, 40, 1000]])


def test_sigmoid_and_its_costs_keep_their_digits_at_the_extremes():
    assert_allclose(ref.sigmoid(Z), special.expit(Z), rtol=1e-14, strict=True)
    assert_allclose(ref.sigmoid_gradient(Z), stats.logistic.pdf(Z), rtol=1e-12)
    assert_allclose(ref.cost_if_positive(Z), -special.log_expit(Z), rtol=1e-14)
    assert_allclose(ref.cost_if_negative(Z), -special.log_expit(-Z), rtol=1e-14)
    assert ref.sigmoid(0) == 0.5
    assert ref.sigmoid([]).shape == (0,)
    assert_array_equal(ref.sigmoid([-np.inf, np.inf]), [0, 1])


def test_costs(problem):
    X, y, theta = problem
    h, penalty = special.expit(X @ theta), 3 / 120 * sum(theta[1:] ** 2)
    squares = mean_squared_error(y, X @ theta) / 2
    assert_allclose(ref.predict_probability(theta, X), h)
    assert_allclose(ref.cost_function(theta, X, y)[0], log_loss(y, h))
    assert_allclose(ref.cost_function_reg(theta, X, y, 3)[0], log_loss(y, h) + penalty)
    assert_allclose(ref.log_likelihood(theta, X, y), stats.bernoulli.logpmf(y, h).sum())
    assert_allclose(ref.squared_error_cost(theta, X, y), mean_squared_error(y, h) / 2)
    assert_allclose(ref.compute_cost(X, y, theta), squares)
    assert_allclose(ref.linear_reg_cost_function(X, y, theta, 3)[0], squares + penalty)


def test_a_saturated_cost_is_exact():
    J, grad = ref.cost_function([1000], [[1], [1]], [0, 1])
    assert (J, grad[0]) == (500, 0.5)


def test_derivatives(problem):
    X, y, theta = problem
    for cost in (
        lambda t: ref.cost_function(t, X, y),
        lambda t: ref.cost_function_reg(t, X, y, 3),
        lambda t: ref.linear_reg_cost_function(X, y, t, 3),
    ):
        assert ref.gradient_error(cost, theta) < 1e-8
    slopes = approx_fprime(theta, lambda t: ref.cost_function(t, X, y)[1])
    assert_allclose(ref.hessian(theta, X), slopes, atol=1e-6)


def test_the_gradient_checker_tells_right_from_wrong():
    assert_allclose(ref.numerical_gradient(lambda t: t[0] ** 2 * t[1], [3, 5]), [30, 9])
    assert ref.gradient_error(lambda t: (t @ t, t), [3, 5]) == pytest.approx(1 / 3)
    assert ref.gradient_error(lambda t: (t @ t, 2 * t), [0, 0]) == 0


def test_only_the_squared_error_cost_bends_downwards():
    X, y, thetas = [[1]], [1], np.linspace(-6, 6, 25)
    assert np.diff([ref.squared_error_cost(t, X, y) for t in thetas], 2).min() < -1e-3
    assert np.diff([ref.cost_function(t, X, y)[0] for t in thetas], 2).min() > 0


def test_a_tie_is_class_one():
    assert_array_equal(ref.predict([-3, 1, 1], [[1, 1, 1], [1, 1, 2], [1, 2, 2]]), [0, 1, 1])


def test_one_vs_all_predictions_survive_saturation():
    all_theta, X = [[0, 800], [0, 900], [0, 850]], [[1], [-1], [0]]
    assert_array_equal(ref.predict_one_vs_all(all_theta, X), [2, 1, 1])
    assert_allclose(ref.class_probabilities(all_theta, X)[1], [1, 0, 0], atol=1e-20)
    assert_allclose(ref.class_probabilities([[0, 0], [0, math.log(3)]], [[1]]), [[0.4, 0.6]])


@pytest.mark.parametrize("degree", [0, 1, 6])
def test_map_feature(problem, degree):
    points = problem[0][:, 1:3]
    expected = PolynomialFeatures(degree).fit_transform(points)
    assert_allclose(ref.map_feature(*points.T, degree), expected)
    assert_allclose(ref.map_feature(*points[0], degree), expected[:1])


def test_feature_normalize(problem):
    X = problem[0][:, 1:] * [1, 10, 100] + 7
    X_norm, mu, sigma = ref.feature_normalize(X)
    assert_allclose(X_norm, stats.zscore(X, ddof=1))
    assert_allclose(X_norm * sigma + mu, X)


def test_a_constant_feature_normalises_to_zero():
    X_norm, _, sigma = ref.feature_normalize([[0.1, 1], [0.1, 3], [0.1, 5]])
    assert_array_equal(X_norm, [[0, -1], [0, 0], [0, 1]])
    assert_array_equal(sigma, [1, 2])
    assert_array_equal(ref.feature_normalize([[4, 2]])[0], [[0, 0]])


def test_the_lectures_boundaries():
    line = ref.line_boundary([-3, 1, 1], half_length=3 / math.sqrt(2))
    assert_allclose(line, [[0, 3], [3, 0]], atol=1e-12)
    assert_allclose(ref.line_boundary([-4, 2, 0])[:, 0], [2, 2])
    assert_allclose(np.hypot(*ref.ellipse_boundary([-1, 0, 0, 1, 1]).T), 1)


def test_h_is_a_half_all_round_an_ellipse():
    theta = [3, 1, -2, -0.5, -4]
    points = ref.ellipse_boundary(theta)
    assert_allclose(ref.predict_probability(theta, ref.add_ones(np.c_[points, points**2])), 0.5)
