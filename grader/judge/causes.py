"""The causes that an error's text reveals, in either language."""

import re

from grader.judge.faults import Finding
from grader.program import Fault

# These say little, so a pattern across the cases is worth more.
WEAK_CAUSES = ("sizes-disagree", "index-out-of-range", "not-element-by-element")

_MATLAB_ONLY = """optimoptions fmincon fitglm glmfit glmval mnrfit fitlm logsig sigmf string strings
    table readtable readmatrix dlarray gpuArray syms contains dummyvar ind2vec onehotencode"""
_REMOVED = """float int bool object complex str NaN NAN Inf Infinity infty NINF PINF float_ complex_
    mat asscalar asfarray product cumproduct alltrue sometrue row_stack round_ trapz in1d math"""
_SIZES = re.compile(
    r"(?P<operator>\S+): nonconformant arguments \(op1 is (\d+x\d+), op2 is (\d+x\d+)\)"
    r"|shapes (\([\d, ]+\))(?: and)? (\([\d, ]+\))"
    r"|size (\d+) is different from (\d+)"
    r"|mismatch \((\d+x\d+) vs (\d+x\d+)\)"
    r"|from shape (\([\d, ]+\)) into shape (\([\d, ]+\))"
)


def _any_of(words: str) -> str:
    return "(" + "|".join(words.split()) + ")"


# An id, a pattern and a hint. The first pattern that fits is used, and \1 is the name it caught.
_CAUSES = (
    (
        "waits-for-input",
        r"waits for typed input|EOFError",
        "No one is there to type an answer. Remove the prompt or the debugging stop.",
    ),
    ("calls-exit", r"^SystemExit", "The function ends the whole program. Return from it instead."),
    (
        "endless-recursion",
        r"RecursionError|max_recursion_depth|max_stack_depth",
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
        r"(?:'numpy' has no attribute '|`np\.|cannot import name '(?=\w+' from 'numpy'))"
        + _any_of(_REMOVED)
        + "['`]",
        r"NumPy has removed np.\1. Use the name that replaces it.",
    ),
    (
        "removed-scipy-name",
        r"'scipy' has no attribute '(\w+)'|cannot import name '(\w+)' from 'scipy'",
        r"This SciPy has no scipy.\1\2. Its old array functions are in NumPy.",
    ),
    (
        "start-not-flat",
        r"'x0' must only have one dimension",
        "Older SciPy flattened a two-dimensional starting point, and this one does not. Pass a "
        "flat vector.",
    ),
    (
        "objective-not-scalar",
        r"objective function must return a scalar",
        "The optimiser wants one number from your function. If it returns the gradient too, "
        "tell the optimiser so.",
    ),
    (
        "not-element-by-element",
        r"only (0-dimensional|length-1|size-1) arrays can be converted|setting an array element "
        r"with a seq",
        "An array stands where one number is needed. Python's math functions, float() and a "
        "single slot of an array take one number only (older NumPy let a one-element array "
        "pass); NumPy's functions take whole arrays.",
    ),
    (
        "not-element-by-element",
        r"truth value of an array",
        "A whole array is used as one yes-or-no condition. Compare element by element, without "
        "if, and or or.",
    ),
    (
        "not-element-by-element",
        r"only square matrices can be|must be a square matrix",
        "A matrix power or inverse is applied to an array that is not square. A power of each "
        "element needs a dot before the operator.",
    ),
    (
        "caret-for-power",
        r"bitwise_xor|operand type\(s\) for \^",
        "In Python ^ is not a power. That is written **.",
    ),
    (
        "missing-package",
        r"No module named '([\w.]+)'",
        r"\1 is neither a package installed here nor a file that you handed in. NumPy and SciPy "
        r"are always there.",
    ),
    (
        "matlab-only",
        "'" + _any_of(_MATLAB_ONLY) + "' undefined",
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
        "output-not-set",
        r"element number (\d+) undefined in return list",
        r"A function is asked for output \1 and does not give it. Check the outputs in its "
        r"first line, and that each is set.",
    ),
    (
        "index-zero",
        r"\((?:[\d_,]*,)?0(?:,[\d_,]*)?\): (subscripts must|out of bound)",
        "An index is 0, and Octave counts from 1.",
    ),
    (
        "index-not-whole",
        r"subscripts must be|only integers, slices|cannot be interpreted as an integer|indices "
        r"must be",
        "An index or a size is not a whole number in range. Check what is inside the brackets; "
        "a missing * also turns a product into indexing.",
    ),
    (
        "index-out-of-range",
        r"out of bound|IndexError",
        "An index lies outside the array. Check that the loop's range comes from the right "
        "dimension, and where counting starts.",
    ),
    (
        "not-a-function",
        r"'[\w.]+' object is not callable",
        "Round brackets follow something that is not a function. An index needs square "
        "brackets, and a product needs its *.",
    ),
    (
        "wrong-arguments",
        r"missing \d+ required|positional arguments? but|called with too many inputs|unexpected "
        r"keyword|Invalid call to",
        "A function is called with the wrong inputs. Compare the call with its definition.",
    ),
    (
        "wrong-number-of-outputs",
        r"cannot unpack|values to unpack|called with too many outputs",
        "A call is expected to give a different number of values than it does.",
    ),
    (
        "pair-as-number",
        r"operand type.*'tuple'|multiply sequence by non-int|Got 'tuple'",
        "A tuple or list is used as a number. If a function returns several values, take the "
        "one that you need.",
    ),
    (
        "integer-array",
        r"Cannot cast ufunc .* to dtype\('int",
        "An array of whole numbers is updated in place with fractions. Make it an array of floats.",
    ),
    (
        "singular-matrix",
        r"Singular matrix",
        "The matrix that you invert has no inverse. Check how it is built.",
    ),
    (
        "no-such-attribute",
        r"has no attribute '(\w+)'",
        r"There is no \1 on this value. Check the spelling, and what kind of value it is.",
    ),
    (
        "sizes-disagree",
        r"nonconformant|dimensions? mismatch|not aligned|could not (be )?broadcast|mismatch in "
        r"its core dimension|must match exactly|same number of dimensions|cannot reshape|can't "
        r"reshape",
        "Two arrays do not fit together. Write down the size of each on this line.",
    ),
)


def find_cause(fault: Fault) -> Finding | None:
    if fault.kind == "error":
        for name, pattern, hint in _CAUSES:
            if match := re.search(pattern, fault.message):
                advice = _size_advice(fault.message) if name == "sizes-disagree" else ""
                return Finding(name, match.expand(hint) + advice)
    return None


def _size_advice(message: str) -> str:
    """What the two sizes in the message show about the misfit."""
    match = _SIZES.search(message)
    if match is None:
        return ""
    left, right = (
        [int(n[:9]) for n in re.findall(r"\d+", each)] for each in match.groups()[1:] if each
    )
    if not left or not right:
        return ""
    product = match["operator"] == "*" or "not aligned" in message
    meeting = (
        (left[-1], right[0])
        if product
        else next(
            (
                pair
                for pair in zip(left[::-1], right[::-1], strict=False)
                if pair[0] != pair[1] and 1 not in pair
            ),
            (0, 0),
        )
    )
    if product and left == right:
        return (
            " They have the same size, so either one needs transposing or you mean a product "
            "element by element."
        )
    if abs(meeting[0] - meeting[1]) == 1 and min(meeting) > 1:
        return (
            f" The sizes that must agree are {meeting[0]} and {meeting[1]}: they differ by one, "
            "as when a column or an element is left out or added twice."
        )
    if set(left) & set(right) - {1}:
        return (
            " They share a size, but not in the place needed: check the order of the factors, "
            "and for a missing or extra transpose."
        )
    return (
        " Check whether you mean a matrix product or one element by element, and which way round."
    )
