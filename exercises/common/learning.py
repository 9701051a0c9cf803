"""What every iterative part shares: its inputs, its update rule, and mistakes in its loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from grader.author import ANY, Part
from reference import Matrix, Vector

from .costs import Hypothesis
from .penalties import Term, gradient_term


class Run(NamedTuple):
    """The inputs of one call. `rounds` counts iterations, or passes over the data."""

    X: Matrix
    y: Vector
    theta: Vector
    alpha: float
    lambda_: float
    rounds: int


Update = Callable[[Run, Vector], Vector]
"""One round: the weights after it, from the weights before it."""


def path(run: Run, update: Update) -> list[Vector]:
    """The weights at the start and after each round."""
    thetas = [run.theta]
    for _ in range(run.rounds):
        thetas.append(update(run, thetas[-1]))
    return thetas


@dataclass(frozen=True)
class Learner:
    """A part called with (X, y, theta, alpha, lambda, rounds), where lambda may be absent.

    Its rule is θ := θ + α Σ (y − h)x, over all the examples at once or over one at a time.
    """

    part: Part
    h: Hypothesis
    online: bool = False
    averaged: bool = False
    has_history: bool = False

    def step(
        self,
        run: Run,
        theta: Vector,
        h: Hypothesis | None = None,
        penalty: Term = gradient_term,
    ) -> Vector:
        """The change in theta that the examples of `run` ask for together."""
        total = run.X.T @ (run.y - (h or self.h)(run.X @ theta))
        change: Vector = total / len(run.X) if self.averaged else total
        if run.lambda_ or penalty is not gradient_term:
            change = change - penalty(theta, run.lambda_, len(run.X))
        return run.alpha * change

    def rounds_of(self, update: Update) -> Update:
        """A round in which `update` sees the examples as this learner takes them."""
        return one_at_a_time(update) if self.online else update

    def update(self, run: Run, theta: Vector) -> Vector:
        return self.rounds_of(lambda seen, now: now + self.step(seen, now))(run, theta)

    def mistake(self, id: str, hint: str, outputs: Callable[[Run], Any]) -> None:
        @self.part.mistake(id, hint)
        def variant(X: Matrix, y: Vector, theta: Vector, alpha: float, *others: Any) -> Any:
            lambda_, rounds = (0, *others)[-2:]
            return outputs(Run(X, y, theta, alpha, lambda_, rounds))

    def wrong_theta(self, id: str, hint: str, final: Callable[[Run], Vector]) -> None:
        """Any history matches, since it follows from the wrong weights in more ways than one."""
        self.mistake(
            id,
            hint,
            (lambda run: (final(run), np.full(run.rounds, ANY))) if self.has_history else final,
        )

    def wrong_update(self, id: str, hint: str, update: Update) -> None:
        self.wrong_theta(id, hint, lambda run: path(run, self.rounds_of(update))[-1])

    def wrong_hypothesis(self, id: str, hint: str, h: Hypothesis) -> None:
        self.wrong_update(id, hint, lambda run, theta: theta + self.step(run, theta, h))

    def wrong_inputs(self, id: str, hint: str, change: Callable[[Run], Run]) -> None:
        """The right rule, run as if it had been given other inputs."""
        self.wrong_theta(id, hint, lambda run: path(change(run), self.update)[-1])

    def wrong_count(self, id: str, hint: str, count: Callable[[int], int]) -> None:
        """A history has its full length if it was laid out first, and another if it grew."""

        def recounted(run: Run) -> Run:
            return run._replace(rounds=count(run.rounds))

        def with_grown_history(run: Run) -> tuple[Vector, Vector]:
            return path(recounted(run), self.update)[-1], np.full(count(run.rounds), ANY)

        self.wrong_inputs(id, hint, recounted)
        if self.has_history:
            self.mistake(id, hint, with_grown_history)

    def wrong_alpha(self, id: str, hint: str, used: Callable[[Run], float]) -> None:
        self.wrong_inputs(id, hint, lambda run: run._replace(alpha=used(run)))


def examples(run: Run, rows: Any) -> Run:
    return run._replace(X=run.X[rows], y=run.y[rows])


def one_at_a_time(update: Update) -> Update:
    def each(run: Run, theta: Vector) -> Vector:
        for i in range(len(run.X)):
            theta = update(examples(run, slice(i, i + 1)), theta)
        return theta

    return each
