"""What the terminal and the page both say about a Result."""

from pathlib import PurePosixPath

from grader.reports.text import points
from grader.result import PartResult, Result, Status

_NAMED_CASES = 3


def status_name(status: Status) -> str:
    return "timed out" if status is Status.TIMEOUT else status.replace("_", " ")


def mark(status: Status) -> str:
    if status is Status.PASSED:
        return "✓"
    return "✗" if status in (Status.WRONG, Status.ERROR, Status.TIMEOUT) else "·"


def total(result: Result) -> str:
    if not result.graded:
        return "Not graded"
    label = "Practice score" if result.draw == "practice" else "Score"
    return f"{label}: {points(result.score)} / {points(result.max_score)}"


def outlook(result: Result) -> str:
    """What the total does not mean."""
    if not result.graded:
        return "This is not a zero: the grader could not check all of the work."
    if result.draw == "practice":
        return "Passing practice is not yet the grade, which uses other inputs."
    return ""


def telling_file(part: PartResult, result: Result) -> str:
    """The file that was graded, unless it is the one that anybody would assume."""
    if not part.file:
        return ""
    one_language = len({each.language for each in result.parts if each.language}) < 2
    named_for_part = part.file == part.name + PurePosixPath(part.file).suffix
    return "" if one_language and named_for_part else part.file


def failed_cases(part: PartResult) -> str:
    """Which cases fail, where that narrows the search: some pass, or no call is shown."""
    if part.status is Status.PASSED or (part.call and not part.score):
        return ""
    titles = [title for title in part.failed_cases if title not in part.message]
    if len(titles) == 1 and titles[0] in part.call:
        return ""
    if len(titles) > _NAMED_CASES + 1:
        titles[_NAMED_CASES:] = [f"and {len(titles) - _NAMED_CASES} more"]
    return "; ".join(titles)


def own_message(part: PartResult, result: Result) -> str:
    """The part's message, unless it repeats what is said of the whole upload."""
    return "" if part.message == result.problem else part.message
