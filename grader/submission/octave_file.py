"""One Octave file as its functions, found by a lexer that knows comments, strings and blocks."""

import re
from dataclasses import dataclass

from grader.submission.definitions import Parameter, decode

DECLARED_NAME = re.compile(r"\bfunction\b[ \t]*(?:(?:\[[^\]]{0,500}\]|\w+)[\s.]*=[\s.]*)?(\w+)")
_NOT_CODE = re.compile(
    r"""(?P<comment>^[ \t]*[%#]\{[ \t]*\n(?s:.*?)(?:^[ \t]*[%#]\}[ \t]*$|\Z)|[%#].*|\.\.\..*\n?)
      | "(?:[^"\\\n]|\\.)*" | (?<![\w)\]}.'"])'(?:[^'\n]|'')*'""",
    re.MULTILINE | re.VERBOSE,
)
_STRUCTURE = re.compile(
    r"[(\[{)\]}]|(?<![\w.])(function|if|for|parfor|while|switch|try|do|until|unwind_protect|end\w*)\b"
)
_ENDINGS = re.compile(r"until|end(function|if|for|parfor|while|switch|_try_catch|_unwind_protect)?")
_HEADER = re.compile(
    r"function\s*(?:(?:\[(?P<many>[^\]]*)\]|(?P<one>\w+))\s*=)?\s*(?P<name>\w+)[ \t]*(?:\((?P<inputs>[^)]*)\))?"
)
_DROPPED_OPERATOR = re.compile(r"(?<![\w.])\d+\.?|(?P<old>\.[+-]|\*\*)")
_WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_CALLED = re.compile(r"([A-Za-z_]\w*)\s*\(")
_ASSIGNED = re.compile(r"(\w+)\s*(?:\([^()]*\))?\s*=")
_COMPUTING = re.compile(r"[-*/\\^<>]|==|\.\d*[1-9]")


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Parameter, ...] | None
    outputs: int | None
    """How many it declares; None for any number."""
    start: int
    end: int


class OctaveFile:
    def __init__(self, content: bytes) -> None:
        self.original = decode(content)
        self.text = self.original
        self._code = _NOT_CODE.sub(_blank, self.text)
        self.dropped_operators: list[str] = []
        self._replace_dropped_operators()
        self.is_script = not re.match(r"\s*function\b", self._code)
        self.functions = self._find_functions()

    def _replace_dropped_operators(self) -> None:
        """`.+`, `.-` and `**` mean `+`, `-` and `^`, and newer versions reject them."""
        if not any(operator in self._code for operator in (".+", ".-", "**")):
            return
        for match in reversed(list(_DROPPED_OPERATOR.finditer(self._code))):
            if old := match["old"]:
                self.dropped_operators.append(old)
                # Spaces on both sides keep it a binary operator inside brackets too.
                new = "^" if old == "**" else f" {old[1]} "
                self.text = self.text[: match.start()] + new + self.text[match.end() :]
        self._code = _NOT_CODE.sub(_blank, self.text)

    def _find_functions(self) -> list[Function]:
        """A function runs to its `end`, or without one to the next function."""
        spans: list[list[int]] = []
        depth = brackets = 0
        for token in _STRUCTURE.finditer(self._code):
            word = token[1]
            if word == "function":
                if depth:
                    spans[-1][1] = token.start()
                spans.append([token.start(), len(self._code)])
                depth, brackets = 1, 0
            elif not word:
                brackets = max(0, brackets + (1 if token[0] in "([{" else -1))
            elif depth and not brackets and _ENDINGS.fullmatch(word):
                depth -= 1
                if not depth:
                    spans[-1][1] = token.end()
            elif depth and not brackets and not word.startswith("end"):
                depth += 1
        return [self._function(start, end) for start, end in spans]

    def _function(self, start: int, end: int) -> Function:
        header = _HEADER.match(self._code, start)
        if header is None:
            return Function("", None, None, start, end)
        inputs = [each.strip() for each in (header["inputs"] or "").split(",") if each.strip()]
        outputs = re.findall(r"\w+", header["many"] or header["one"] or "")
        lenient = re.search(r"\b(nargin|exist)\b", self._code[start:end]) is not None
        parameters = tuple(
            Parameter(
                each.partition("=")[0].strip().replace("~", f"~{index}"), lenient or "=" in each
            )
            for index, each in enumerate(inputs)
        )
        unreadable = header["inputs"] is None and self._code[header.end() :].startswith("(")
        return Function(
            header["name"],
            None if "varargin" in inputs or unreadable else parameters,
            None if "varargout" in outputs else len(outputs),
            start,
            end,
        )

    def span(self, index: int | None) -> slice:
        """A function of a script, or a sub-function, stands alone. Otherwise it is the file."""
        if index is None or (index == 0 and not self.is_script):
            return slice(0, len(self.text))
        return slice(self.functions[index].start, self.functions[index].end)

    def runnable(self, index: int | None) -> bytes:
        """The text to run, on the lines where the student wrote it."""
        span = self.span(index)
        return ("\n" * self.text.count("\n", 0, span.start) + self.text[span] + "\n").encode()

    def words(self, index: int | None) -> set[str]:
        """Every name that might be a function, even in a string, as `feval('f')` has it."""
        span = self.span(index)
        uncommented = _NOT_CODE.sub(lambda m: " " if m["comment"] else m[0], self.text[span])
        inside = {each.name for each in self.functions if span.start <= each.start < span.stop}
        return set(_WORD.findall(uncommented)) - inside

    def normal_code(self, index: int) -> str:
        return "".join(self._code[self.span(index)].split())

    def idle_calls(self, index: int) -> frozenset[str] | None:
        """Where the function computes nothing itself, the functions that it calls."""
        code = self._code[self.span(index)]
        if _COMPUTING.search(code):
            return None
        function = self.functions[index]
        own = {
            function.name,
            *_ASSIGNED.findall(code),
            *(p.name for p in function.parameters or ()),
        }
        return frozenset(_CALLED.findall(code)) - own


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
