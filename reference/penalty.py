"""The regularisation term that linear and logistic regression share."""

from reference.arrays import Vector, require_non_negative


def penalty(theta: Vector, lambda_: float, m: int) -> tuple[float, Vector]:
    """λ/(2m) · Σ θⱼ² over every weight but the first, and its gradient. theta is (n,)."""
    require_non_negative(lambda_=lambda_)
    penalised = theta.copy()
    penalised[0] = 0
    return float(lambda_ / (2 * m) * (penalised @ penalised)), lambda_ / m * penalised
