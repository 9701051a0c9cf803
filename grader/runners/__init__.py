"""Running calls in Python or Octave, confined, and handing back plain numbers.

These names are quick to import. `runner.Runner` needs NumPy, so it is not among them.
"""

from grader.runners.host import Host, HostLost, HostWontStart
from grader.runners.interpreters import NO_OCTAVE, find_octave
from grader.runners.sandbox import Sandbox, why_unconfined
from grader.runners.starting import head_start, start_host

__all__ = [
    "NO_OCTAVE",
    "Host",
    "HostLost",
    "HostWontStart",
    "Sandbox",
    "find_octave",
    "head_start",
    "start_host",
    "why_unconfined",
]
