"""Due dates and the late policy, as the rubric states them."""

from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct


class LatePolicy(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What lateness costs."""

    percent_per_day: Annotated[
        float, Meta(ge=0, le=100, description="Taken off for each day begun.")
    ] = 0


def parse_deadline(text: str, timezone: str | None) -> datetime:
    """An aware time, or a ValueError that says how to write it."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo:
        return moment
    if timezone is None:
        raise ValueError(f'"{text}" names no time zone. Add `timezone:` at the top of the rubric')
    return moment.replace(tzinfo=ZoneInfo(timezone))
