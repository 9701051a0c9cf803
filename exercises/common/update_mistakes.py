"""Mistakes in the update rule and the loop of an iterative part."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reference import Vector, sigmoid

from .costs import WRONG_DIVISORS, Divisor
from .counting import COUNTED_EXAMPLES
from .learning import Learner, Run, Update, examples, one_at_a_time, path
from .online import add_online_mistakes

WRONG_WAY = "Each step goes the wrong way, so the fit gets worse. Check the sign of the update."
START_IGNORED = "You start from zeros. Start from the theta that is passed in."
ONE_SHORT = "The loop runs one time too few. Check where it starts and ends."
ONE_OVER = "The loop runs one time too many. Check where it starts and ends."
REPLACED = "theta is replaced by the step. The step must be applied to the old theta."
ONCE = (
    "Only one time round the loop takes effect. Look for a return inside the loop, a range with "
    "one value, or a theta that is not carried on to the next round."
)


def add_update_mistakes(learner: Learner) -> None:
    _add_step_sizes(learner)
    _add_loops(learner)
    _add_directions(learner)
    (add_online_mistakes if learner.online else _add_batch)(learner)
    if learner.h is sigmoid:
        _add_logistic(learner)
    else:
        learner.wrong_hypothesis(
            "sigmoid_applied", "θᵀx goes through a sigmoid. This rule has none.", sigmoid
        )


def _add_step_sizes(learner: Learner) -> None:
    wrong = learner.wrong_alpha
    wrong("wrong_direction", WRONG_WAY, lambda run: -run.alpha)
    for fixed in 1.0, 0.1, 0.01:

        def always(run: Run, alpha: float = fixed) -> float:
            return alpha

        wrong("alpha_ignored", "The size of your steps does not depend on alpha.", always)
    wrong("step_halved", "Each step is half its size. It has no ½.", lambda run: run.alpha / 2)
    wrong("step_doubled", "Each step is twice its size. It has no 2.", lambda run: run.alpha * 2)
    wrong("alpha_twice", "Each step is multiplied by alpha twice.", lambda run: run.alpha**2)
    if not learner.averaged:
        wrong(
            "averaged",
            "Each step is divided by the number of examples. This rule has no 1/m.",
            lambda run: run.alpha / len(run.X),
        )
        return
    summed = "Each step uses the sum over the examples. It should use their average."
    wrong("not_averaged", summed, lambda run: run.alpha * len(run.X))
    for id, hint, divisor in WRONG_DIVISORS:

        def rescaled(run: Run, divisor: Divisor = divisor) -> float:
            return run.alpha * len(run.X) / divisor(run.X)

        wrong(id, hint, rescaled)


def _add_loops(learner: Learner) -> None:
    wrong = learner.wrong_inputs
    wrong("start_ignored", START_IGNORED, lambda run: run._replace(theta=0 * run.theta))
    learner.wrong_count("one_round_short", ONE_SHORT, lambda rounds: rounds - 1)
    learner.wrong_count("one_round_over", ONE_OVER, lambda rounds: rounds + 1)
    learner.wrong_count("one_round_only", ONCE, lambda rounds: 1)

    def counting(rows: slice, run: Run) -> Run:
        share = len(run.y[rows]) / len(run.y) if learner.averaged else 1
        return examples(run, rows)._replace(alpha=run.alpha * share, lambda_=run.lambda_ / share)

    for id, hint, rows in COUNTED_EXAMPLES:
        wrong(id, hint, partial(counting, rows))


def _with_error(learner: Learner, error: Callable[[Vector, Vector], Vector]) -> Update:
    """The rule with `error(y, θᵀx)` in place of y − h."""

    def update(run: Run, theta: Vector) -> Vector:
        z = run.X @ theta
        return theta + learner.step(run._replace(y=learner.h(z) + error(run.y, z)), theta)

    return update


def _add_directions(learner: Learner) -> None:
    def in_turn(run: Run, theta: Vector) -> Vector:
        theta = theta.copy()
        for j in range(len(theta)):
            theta[j] += learner.step(run, theta)[j]
        return theta

    def same_for_all(run: Run, theta: Vector) -> Vector:
        # The ones column's step is the error alone.
        return theta + float(learner.step(run, theta)[0])

    learner.wrong_update(
        "not_simultaneous",
        "Each weight's update sees the weights already changed before it. "
        "Work out the whole step from the old theta, then apply it.",
        in_turn,
    )
    learner.wrong_update(
        "features_left_out",
        "Every weight moves by the same amount. The error must be weighted by each one's feature.",
        same_for_all,
    )
    learner.wrong_update(
        "gradient_summed",
        "The whole step is added into one number, so every weight moves by the same amount. "
        "Each weight has a sum of its own.",
        lambda run, theta: theta + learner.step(run, theta).sum(),
    )
    learner.wrong_update(
        "intercept_not_updated",
        "The first weight never moves. It is updated along with the others.",
        lambda run, theta: theta + learner.step(run, theta) * (np.arange(len(theta)) > 0),
    )
    learner.wrong_update(
        "last_weight_not_updated",
        "The last weight never moves. Check where the loop over the weights ends.",
        lambda run, theta: theta + np.r_[learner.step(run, theta)[:-1], 0],
    )
    learner.wrong_update(
        "errors_squared",
        "The step is built on squared errors. It needs the errors themselves, with their signs.",
        _with_error(learner, lambda y, z: -((y - learner.h(z)) ** 2)),
    )
    learner.wrong_update(
        "labels_left_out",
        "The step ignores y. It is built from the difference between y and h.",
        _with_error(learner, lambda y, z: -learner.h(z)),
    )
    learner.wrong_update(
        "theta_replaced",
        REPLACED,
        learner.step,
    )


def _add_batch(learner: Learner) -> None:
    def accumulated(run: Run) -> Vector:
        theta, total = run.theta, 0 * run.theta
        for _ in range(run.rounds):
            total = total + learner.step(run, theta)
            theta = theta + total
        return theta

    def online(run: Run, share: float) -> Vector:
        each = one_at_a_time(learner.update)
        return path(run._replace(alpha=run.alpha * share), each)[-1]

    learner.wrong_theta(
        "gradient_not_refreshed",
        "Every step is the same as the first. Work out h again from the new theta each time.",
        lambda run: run.theta + run.rounds * learner.step(run, run.theta),
    )
    learner.wrong_theta(
        "gradient_not_reset",
        "Each gradient is added to those before it. Start its sum from zero in every iteration.",
        accumulated,
    )
    after_each = "theta changes after every example. A batch step looks at all of them first."
    learner.wrong_theta("not_batch", after_each, lambda run: online(run, 1))
    learner.wrong_theta("not_batch", after_each, lambda run: online(run, 1 / len(run.X)))
    learner.wrong_update(
        "summed_too_early",
        "The errors are added up before they meet the features. Multiply first, then sum.",
        lambda run, theta: theta + learner.step(run, theta)[0] * run.X.sum(axis=0),
    )


def _add_logistic(learner: Learner) -> None:
    learner.wrong_hypothesis(
        "sigmoid_missing",
        "The error compares y with θᵀx itself, as in linear regression. It needs the probability.",
        np.asarray,
    )
    learner.wrong_hypothesis(
        "thresholded",
        "The error uses predicted labels, 0 or 1, as the perceptron does. It needs probabilities.",
        lambda z: np.heaviside(z, 1),
    )
    learner.wrong_hypothesis(
        "sigmoid_mirrored",
        "Your h is the probability that y = 0. Check the sign of what goes into the sigmoid.",
        lambda z: sigmoid(-z),
    )
    learner.wrong_update(
        "sigmoid_of_error",
        "y is subtracted inside the sigmoid. Check the brackets.",
        _with_error(learner, lambda y, z: -sigmoid(z - y)),
    )
    learner.wrong_update(
        "extra_sigmoid_gradient",
        "Each error has an extra factor, the sigmoid's slope. With this cost, that cancels.",
        _with_error(learner, lambda y, z: (y - sigmoid(z)) * sigmoid(z) * sigmoid(-z)),
    )
