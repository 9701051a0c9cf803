"""The values that the course publishes, to the digits that it gives."""

import numpy as np
from pytest import approx

import reference as ref


def test_admissions(course_data):
    scores, y = course_data("ex2data1")
    X = ref.add_ones(scores)
    cost, grad = ref.cost_function(np.zeros(3), X, y)
    assert cost == approx(0.693, abs=5e-4)
    assert grad == approx([-0.1, -12.0092, -11.2628], abs=5e-5)
    cost, grad = ref.cost_function([-24, 0.2, 0.2], X, y)
    assert [cost, *grad] == approx([0.218, 0.043, 2.566, 2.647], abs=5e-4)

    options = ref.optimset("GradObj", "on", "MaxIter", 400)
    found = ref.minimize(lambda theta: ref.cost_function(theta, X, y), np.zeros(3), options)
    assert found.fval == approx(0.203, abs=5e-4)
    for theta in found.x, ref.fit_logistic(X, y), ref.newton(X, y, np.zeros(3), 10):
        assert theta == approx([-25.161, 0.206, 0.201], abs=5e-4)
        assert np.mean(ref.predict(theta, X) == y) == approx(0.89)
        assert ref.predict_probability(theta, [[1, 45, 85]]) == approx([0.775], abs=0.002)


def test_microchips(course_data):
    tests, y = course_data("ex2data2")
    X = ref.map_feature(*tests.T)
    cost, grad = ref.cost_function_reg(np.zeros(28), X, y, 1)
    assert cost == approx(0.693, abs=5e-4)
    assert grad[:5] == approx([0.0085, 0.0188, 0.0001, 0.0503, 0.0115], abs=5e-5)
    cost, grad = ref.cost_function_reg(np.ones(28), X, y, 10)
    assert cost == approx(3.16, abs=5e-3)
    assert grad[:5] == approx([0.3460, 0.1614, 0.1948, 0.2269, 0.0922], abs=5e-5)
    all_theta = ref.one_vs_all(X[:, 1:], y + 1, 2, 1)
    assert np.mean(ref.predict(all_theta[1], X) == y) == approx(0.831, abs=5e-4)


def test_food_trucks(course_data):
    population, y = course_data("ex1data1")
    X = ref.add_ones(population)
    assert ref.compute_cost(X, y, [0, 0]) == approx(32.07, abs=5e-3)
    assert ref.compute_cost(X, y, [-1, 2]) == approx(54.24, abs=5e-3)
    theta, _ = ref.gradient_descent(X, y, [0, 0], 0.01, 1500)
    assert theta == approx([-3.6303, 1.1664], abs=5e-5)


def test_the_small_regularised_case():
    X = ref.add_ones(np.arange(1, 16).reshape(3, 5).T / 10)
    cost, grad = ref.cost_function_reg([-2, -1, 1, 2], X, [1, 0, 1, 0, 1], 3)
    assert [cost, *grad] == approx([2.534819, 0.146561, -0.548558, 0.724722, 1.398003], abs=5e-7)
