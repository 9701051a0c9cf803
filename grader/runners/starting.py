"""Starting a host. Nothing here imports NumPy, so a command can do it before its own imports."""

import contextlib
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.errors import RunnerError
from grader.runners.host import Host
from grader.runners.interpreters import Interpreter, Octave, Python
from grader.runners.sandbox import Sandbox, can_fork, why_unconfined


def start_host(language: str, sandbox: Sandbox, expected: Collection[str] = ()) -> Host:
    """It starts in the background. `expected` names the functions that most submissions define."""
    forks = can_fork()
    interpreter: Interpreter = (
        Python() if language == "python" else Octave(expected if forks else ())
    )
    try:
        if forks:
            from grader.runners.forking import ForkingHost

            return ForkingHost(interpreter, sandbox)
        from grader.runners.fresh import FreshHost

        return FreshHost(interpreter, sandbox)
    except OSError as error:
        raise RunnerError(f"{interpreter.name} could not be started: {error}") from error


@contextlib.contextmanager
def head_start(work: Path) -> Iterator[list[Host]]:
    """A host for the language that the work seems to be in, which a `Grader` may take over."""
    names = work.iterdir() if work.is_dir() else [work]
    language = "octave" if any(each.suffix == ".m" for each in names) else "python"
    spare: list[Host] = []
    try:
        with contextlib.suppress(RunnerError):  # It is raised again if the host is needed.
            spare.append(start_host(language, Sandbox(why_unconfined() is None)))
        yield spare
    finally:
        for host in spare:
            host.close()
