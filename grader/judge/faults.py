"""Plain words for a call that gave no answer."""

import re
from dataclasses import dataclass, replace

from grader.program import Fault
from grader.rubric.model import Part

_MAX_MESSAGE = 400
_PARSE_ERROR = re.compile(r"near line (\d+)(?:, column \d+)? (?:of|in) file '?([^\s']+)'?")


@dataclass(frozen=True)
class Finding:
    """A named mistake, with the one hint that goes with it."""

    id: str
    hint: str


def placed(fault: Fault) -> Fault:
    """Octave gives a syntax error's place in its text, not in its stack."""
    if match := _PARSE_ERROR.search(fault.message):
        rest = fault.message[match.end() :].partition(">>>")[0].strip() or "syntax error"
        return replace(fault, file=match[2], line=int(match[1][:8]), message=f"parse error: {rest}")
    return fault


def describe_fault(fault: Fault, part: Part) -> str:
    """Only for the kind "error" does this hold any text of the student's."""
    return {
        "error": fault.message[:_MAX_MESSAGE].replace("SystemExit", "The code called exit", 1),
        "timeout": f"It did not finish within its time limit of {part.cpu_seconds:g} s.",
        "memory": f"It needed more than its memory limit of {part.memory_mb} MB.",
        "ended": "The interpreter stopped with no answer: the code exited or crashed it.",
        "limit": f"It {fault.message}, which is past the limit.",
        "garbled": "It interfered with how answers are sent to the grader.",
        "skipped": "It was not run, because an earlier case stopped the interpreter.",
    }[fault.kind]
