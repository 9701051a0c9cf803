"""Checking a student's gradient against the slope of their own cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.judge.faults import Finding
from grader.judge.outcome import Outcome
from grader.program import Observation
from grader.rubric.key import Input

_STEP = 1e-5
_AGREEMENT = 1e-4


@dataclass(frozen=True)
class GradientCheck:
    inputs: list[tuple[Input, ...]]
    """Two more calls to make, a small step to either side of a failed case."""
    cost: int
    claimed_slope: float
    names: tuple[str, str]
    cost_is_right: bool
    gradient_is_right: bool

    def finding(self, observations: Sequence[Observation]) -> Finding | None:
        values = [each.values[self.cost] for each in observations if len(each.values) > self.cost]
        costs = [each.item() for each in values if isinstance(each, np.ndarray) and each.size == 1]
        if len(costs) < 2 or not np.isfinite(costs).all():
            return None
        slope = (costs[0] - costs[1]) / (2 * _STEP)
        cost, gradient = self.names
        if abs(slope - self.claimed_slope) <= _AGREEMENT * max(abs(slope), 1e-3):
            if self.cost_is_right or self.gradient_is_right:
                return None
            hint = (
                f"{gradient} is the true slope of your {cost}, so both share one fault. Mend "
                f"{cost} first."
            )
            return Finding("wrong-cost-formula", hint)
        if self.cost_is_right:
            hint = (
                f"{cost} is right, but {gradient} is not its slope. Compare {gradient} with the "
                "formula, term by term."
            )
        elif self.gradient_is_right:
            hint = (
                f"{gradient} is right, but it is not the slope of your {cost}. Compare {cost} "
                "with the formula, term by term."
            )
        else:
            hint = (
                f"{gradient} is not the slope of your own {cost}, and neither is right. Mend "
                f"{cost} first."
            )
        return Finding("gradient-disagrees", hint)


def plan_gradient_check(outcome: Outcome) -> GradientCheck | None:
    part, row = outcome.part, outcome.failed[0]
    names = [output.name for output in part.outputs]
    for index, output in enumerate(part.outputs):
        if not output.gradient_of or not output.with_respect_to:
            continue
        cost, by = names.index(output.gradient_of), part.inputs.index(output.with_respect_to)
        point = row.case.inputs[by]
        usable = row.comparisons[cost].well_formed and row.comparisons[index].well_formed
        if (
            not usable
            or not isinstance(point, np.ndarray)
            or point.size != row.comparisons[index].numbers.size
        ):
            continue
        # Uneven, so that errors in different elements do not cancel.
        direction = np.cos(np.arange(point.size)).reshape(point.shape)
        inputs = [
            (*row.case.inputs[:by], point + side * _STEP * direction, *row.case.inputs[by + 1 :])
            for side in (1, -1)
        ]
        with np.errstate(all="ignore"):
            slope = float(row.comparisons[index].numbers.ravel() @ direction.ravel())
        right = [
            all(r.comparisons[i].kind == "right" for r in outcome.scored) for i in (cost, index)
        ]
        return GradientCheck(inputs, cost, slope, (output.gradient_of, output.name), *right)
    return None
