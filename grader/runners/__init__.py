"""Running calls in Python or Octave, confined, and handing back plain numbers."""

from grader.runners.host import HostLost, HostWontStart
from grader.runners.interpreters import NO_OCTAVE, find_octave
from grader.runners.runner import Runner
from grader.runners.sandbox import Sandbox, why_unconfined

__all__ = [
    "NO_OCTAVE",
    "HostLost",
    "HostWontStart",
    "Runner",
    "Sandbox",
    "find_octave",
    "why_unconfined",
]
