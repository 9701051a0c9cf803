"""Plain words for a call that gave no answer, and the causes that an error's text reveals."""

import re
from dataclasses import dataclass, replace

from grader.program import Fault
from grader.rubric.model import Part

_MAX_MESSAGE = 400
_PARSE_ERROR = re.compile(r"near line (\d+)(?:, column \d+)? (?:of|in) file '?([^\s']+)'?")
_MATLAB_ONLY = """optimoptions fmincon fitglm glmfit glmval mnrfit fitlm logsig sigmf string strings
    table readtable readmatrix dlarray gpuArray syms contains dummyvar ind2vec onehotencode
    arguments"""
_REMOVED = """float int bool object complex str NaN NAN Inf Infinity infty NINF PINF float_ complex_
    mat asscalar asfarray product cumproduct alltrue sometrue row_stack round_ trapz in1d math"""


@dataclass(frozen=True)
class Finding:
    """A named mistake, with the one hint that goes with it."""

    id: str
    hint: str


def _any_of(words: str) -> str:
    return "(" + "|".join(words.split()) + ")"


# The first pattern that fits gives the hint; \\1 is the name that it caught.
_CAUSES = (
    (
        "waits-for-input",
        r"waits for typed input|EOFError",
        "No one is there to type an answer. Remove the prompt or the debugging stop.",
    ),
    ("calls-exit", r"^SystemExit", "The function ends the whole program. Return from it instead."),
    (
        "endless-recursion",
        r"RecursionError|max_recursion_depth",
        "A function keeps calling itself and never reaches a case that returns.",
    ),
    (
        "python-2",
        r"Missing parentheses in call to|name '(xrange|raw_input|unicode|long|reduce)' is not|"
        r"multiple exception types must|'(iteritems|has_key)'",
        "This is Python 2, and the grader runs Python 3.",
    ),
    (
        "mixed-tabs",
        r"^TabError",
        "The indentation mixes tabs and spaces, which Python 3 refuses. Use spaces only.",
    ),
    (
        "syntax-error",
        r"^(SyntaxError|IndentationError|parse error|syntax error)",
        "The code cannot be read at or just before this line. Look for an unfinished line, an "
        "unclosed bracket or a leftover merge marker.",
    ),
    (
        "removed-numpy-name",
        r"(?:'numpy' has no attribute '|`np\.|cannot import name '(?=\w+' from "
        rf"'numpy')){_any_of(_REMOVED)}['`]",
        r"NumPy has removed np.\1. Use the name that replaces it.",
    ),
    (
        "removed-scipy-name",
        r"'scipy' has no attribute '(\w+)'|cannot import name '(\w+)' from 'scipy'",
        r"This SciPy has no scipy.\1\2. Its old array functions are in NumPy.",
    ),
    (
        "older-library",
        r"'x0' must only have one dimension",
        "Older SciPy flattened a two-dimensional starting point, and this one does not. Pass a "
        "flat vector.",
    ),
    (
        "older-library",
        r"only 0-dimensional arrays can be converted",
        "An array stands where one number is needed. Older NumPy allowed that for one element; "
        "take the element out first.",
    ),
    (
        "missing-package",
        r"No module named '([\w.]+)'",
        r"The package \1 is not installed here, and is not a file of yours. NumPy and SciPy are "
        r"always there.",
    ),
    (
        "matlab-only",
        rf"'{_any_of(_MATLAB_ONLY)}' undefined",
        r"\1 is in MATLAB or an add-on package, but not in plain Octave.",
    ),
    (
        "outside-access",
        r"PermissionError|Operation not permitted|[Pp]ermission denied",
        "Graded code cannot reach other files, the network or other programs.",
    ),
    (
        "needs-a-file",
        r"FileNotFoundError|unable to find file|No such file",
        "Data files are not there during grading. Use only the function's inputs.",
    ),
    (
        "undefined-name",
        r"name '(\w+)' is not defined|local variable '(\w+)'|'(\w+)' undefined",
        r"\1\2\3 has no value at this point. Check its spelling, and that it is an input or is "
        r"set before it is used.",
    ),
    (
        "sizes-disagree",
        r"nonconformant|dimensions mismatch|not aligned|could not be broadcast|mismatch in its "
        r"core dimension|only square matrices|must be a square matrix",
        "Two arrays do not fit together. Write down the size of each on this line, and check "
        "whether you mean a matrix product or one element by element.",
    ),
    (
        "index-out-of-range",
        r"out of bound|index \(.*0.*\): out of|IndexError",
        "An index lies outside the array. Take sizes from the inputs, and check where counting "
        "starts.",
    ),
    (
        "not-element-by-element",
        r"truth value of an array|only (length|size)-1 arrays",
        "An operation for one number is applied to a whole array.",
    ),
)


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
        "ended": "The interpreter stopped before an answer came back: the code exited or crashed it.",
        "limit": f"It {fault.message}, which is past the limit.",
        "garbled": "It interfered with how answers are sent to the grader.",
        "skipped": "It was not run, because an earlier case stopped the interpreter.",
    }[fault.kind]


def find_cause(fault: Fault) -> Finding | None:
    if fault.kind == "error":
        for name, pattern, hint in _CAUSES:
            if match := re.search(pattern, fault.message):
                return Finding(name, match.expand(hint))
    return None
