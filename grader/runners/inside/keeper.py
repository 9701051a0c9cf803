"""Has oct2py start and drive an Octave host. Usage: keeper.py FOLDER fork|fresh.

Importing oct2py starts a session and changes signal handlers, so it gets a process of its own.
"""

import os
import sys
from pathlib import Path
from typing import Any, NoReturn


def main(folder: str, mode: str) -> None:
    # The session starts in this folder, and so finds the driver and our `_pyeval.m`.
    os.chdir(Path(__file__).parent)
    import oct2py

    def wait_and_leave(session: Any) -> NoReturn:
        # Octave has let go of its terminal or has died. Leaving any sooner would hang up on it.
        try:
            print(session._engine.repl.child.before, flush=True)
            session._engine.repl.child.wait()
        finally:
            os._exit(1)

    # The call returns only if the host fails. No reply is read: it could hold a student's bytes.
    vars(oct2py.core).update(read_file=lambda *_: os._exit(1))
    oct2py.Oct2Py.restart = wait_and_leave  # type: ignore[method-assign, assignment]
    oct2py.octave.feval(
        "grader_host",
        Path(folder).as_posix(),
        mode == "fork",
        nout=0,
        stream_handler=lambda line: print(line, flush=True),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
