import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits

import reference as ref


def gap(theta, X, y, lambda_):
    best = ref.one_vs_all(X[:, 1:], 2 - y, 2, lambda_)[0]
    J, J_best = (ref.cost_function_reg(t, X, y, lambda_)[0] for t in (theta, best))
    return J / J_best - 1


def train(run_in_octave, X, y, lambda_, max_iter):
    return run_in_octave(
        "[x, costs, i] = fmincg(@(t) textbook_cost(t, X, y, lambda), zeros(columns(X), 1), "
        f"optimset('GradObj', 'on', 'MaxIter', {max_iter}));",
        **{"X": X, "y": y.astype(float), "lambda": float(lambda_)},
    )


@pytest.mark.parametrize("lambda_", [0.1, 3])
@pytest.mark.parametrize("n", [1, 4, 8, 19, 20, 30])
def test_fifty_iterations_reach_the_minimum_in_silence(run_in_octave, n, lambda_):
    rng = np.random.default_rng(n)
    X = ref.add_ones(ref.feature_normalize(rng.normal(size=(150, n)))[0])
    y = X @ rng.normal(size=n + 1) / np.sqrt(n) + rng.logistic(size=150) > 0
    got = train(run_in_octave, X, y, lambda_, 50)
    assert gap(got["x"], X, y, lambda_) < 1e-6
    assert got["printed"] == ">"
    assert got["costs"].shape == (got["i"], 1)
    assert got["i"] < 50
    assert (np.diff(got["costs"].ravel()) <= 0).all()
    assert got["costs"][-1, 0] == pytest.approx(ref.cost_function_reg(got["x"], X, y, lambda_)[0])


def test_unscaled_features_that_overflow_the_cost(run_in_octave, problem):
    X, y, _ = problem
    X = ref.add_ones((X[:, 1:] + 3) * [1, 30, 1000])
    assert gap(train(run_in_octave, X, y, 0, 400)["x"], X, y, 0) < 1e-6


def test_it_learns_a_digit(run_in_octave):
    pixels, digits = load_digits(return_X_y=True)
    X, y = ref.add_ones(pixels / 16), digits == 8
    got = train(run_in_octave, X, y, 0.1, 50)
    assert gap(got["x"], X, y, 0.1) < 0.02


@pytest.mark.parametrize("n", [2, 30])
def test_rosenbrock(run_in_octave, n):
    got = run_in_octave(f"x = fmincg(@rosenbrock, -1.2 * ones({n}, 1), struct('MaxIter', 400));")
    assert_allclose(got["x"], np.ones((n, 1)), atol=1e-6)


@pytest.mark.parametrize(
    ("call", "shape"),
    [
        ("fmincg(@bowl, [0; 1])", (2, 1)),
        ("fmincg('bowl', [0; 1], [])", (2, 1)),
        ("fmincg(@bowl, [0, 1], optimset('GradObj', 'on'))", (1, 2)),
        ("fmincg(@bowl, zeros(2, 3), optimset())", (2, 3)),
        ("fmincg(@(t) bowl(t'), [0; 1])", (2, 1)),
        ("fmincg(@(t) bowl(t'), (1:25)')", (25, 1)),
        ("fmincg(@bowl, [5; 5], struct('MaxIter', Inf))", (2, 1)),
        ("fmincg(@(t) deal(bowl(t) + 1 / all(t < 5.2), 2 * (t - 5)), [4.9; 4.8])", (2, 1)),
        ("fmincg(@(t) deal(bowl(t) + 0 / all(t < 5.2), 2 * (t - 5)), [4.9; 4.8])", (2, 1)),
        ("fmincg(@(t) deal(bowl(t) + log(all(t < 5.2)), 2 * (t - 5)), [4.9; 4.8])", (2, 1)),
    ],
)
def test_ways_to_call_it(run_in_octave, call, shape):
    got = run_in_octave(f"x = {call};")
    assert_allclose(got["x"], np.full(shape, 5.0), atol=1e-4, strict=True)
    assert got["printed"] == ">"


@pytest.mark.parametrize("max_iter", ["3", "'3'"])
def test_max_iter(run_in_octave, max_iter):
    code = f"[~, ~, i] = fmincg(@rosenbrock, [-1.2; 1], optimset('MaxIter', {max_iter}));"
    assert run_in_octave(code)["i"] == 3


@pytest.mark.parametrize("f", ["bowl(t, -1)", "bowl(t, 0)", "bowl(t, NaN)", "deal(NaN, t)"])
def test_a_hopeless_function_leaves_x_alone(run_in_octave, f):
    got = run_in_octave(f"[x, ~, i] = fmincg(@(t) {f}, [1; 2]);")
    assert (got["x"].ravel().tolist(), got["i"], got["printed"]) == ([1, 2], 0, ">")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("fmincg(@(t) deal(1, 1), [1; 2])", "1 cost and 2 gradient values"),
        ("fmincg(@bowl, 1, struct('MaxIter', 'many'))", "MaxIter must be a number"),
    ],
)
def test_clear_errors(run_in_octave, call, message):
    with pytest.raises(RuntimeError, match=message):
        run_in_octave(call)
