"""Names as people vary and mistype them."""

import difflib
from collections.abc import Collection


def plain(name: str) -> str:
    """One spelling for `costFunction`, `cost_function` and `CostFunction`."""
    return name.replace("_", "").lower()


def did_you_mean(name: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(name.lower(), known, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"The choices are: {', '.join(known) or 'none'}."
