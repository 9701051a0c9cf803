"""What a wrongly set-up training converges to."""

import numpy as np

from grader.author import ANY
from reference import Matrix, Vector, sigmoid

ONE_STEP = (
    "Your weights are just a multiple of the gradient at θ = 0: one step at most. "
    "Training must go on until the cost stops falling."
)
_RUNAWAY = 6
"""On standardised features, a weight this large depends on when the optimiser stopped."""


def trained(X: Matrix, targets: Matrix, penalties: Vector) -> Matrix:
    """A row of weights for each row of 0/1 `targets`, with a lambda of its own for each weight.

    Newton's method on all the rows at once. A row that has no clear optimum is all `ANY`.
    """
    theta = np.zeros((len(targets), X.shape[1]))
    ridge = np.diag(penalties + 1e-9)
    for _ in range(10):
        h = sigmoid(theta @ X.T)
        gradients = (h - targets) @ X + penalties * theta
        hessians = (X.T * (h * (1 - h))[:, None]) @ X + ridge
        theta -= np.linalg.solve(hessians, gradients[..., None])[..., 0]
    theta[np.abs(theta).max(axis=1) > _RUNAWAY] = ANY
    return theta
