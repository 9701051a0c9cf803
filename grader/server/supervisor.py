"""`grader serve`: the web server and the embedded workers, kept alive, and ended together."""

import ctypes
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from multiprocessing.synchronize import Semaphore
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import Error as DatabaseError
from django.db import connections
from gunicorn.app.base import BaseApplication

from grader.engine import Grader
from grader.server import jobs
from grader.server.grading import GradingProcess, worker_name
from grader.server.models import Worker
from grader.server.served import served

_PR_SET_PDEATHSIG = 1
_GRACE_SECONDS = 5
_processes = multiprocessing.get_context("fork")
log = logging.getLogger(__name__)


class _Child:
    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work

    def start(self) -> None:
        # A database connection must not cross a fork.
        connections.close_all()
        self.process: BaseProcess = _processes.Process(target=self._run, args=[os.getpid()])
        self.process.start()

    def revive(self) -> None:
        if self.process.is_alive():
            return
        log.error(
            "Process %s ended (%s). Starting another.", self.process.pid, self.process.exitcode
        )
        # Failing that, its lease runs out.
        with suppress(DatabaseError):
            Worker.objects.filter(name=worker_name(self.process.pid)).delete()
        self.start()

    def _run(self, parent: int) -> None:
        _die_with(parent)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._work()


def supervise(listener: socket.socket, workers: int) -> None:
    """Serve on the socket until SIGTERM or Ctrl-C."""
    children = [_Child(lambda: _Web(listener).run())]
    if workers:
        bell = _processes.Semaphore(0)
        jobs.prompt_with(lambda _: bell.release())
        children += [_Child(lambda: _grade_forever(bell)) for _ in range(workers)]
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        for child in children:
            child.start()
        while True:
            time.sleep(1)
            for child in children:
                child.revive()
    finally:
        running = _processes.active_children()
        for process in running:
            process.terminate()
        for process in running:
            process.join(_GRACE_SECONDS + 1)
            process.kill()


def _grade_forever(bell: Semaphore) -> None:
    with Grader(served().course, hidden=[served().config.folder]) as grader:
        process = GradingProcess(worker_name(), grader)
        process.start()
        while True:
            # More than one, because another worker may get to the first.
            first_in_line = list(jobs.ready().values_list("pk", flat=True)[:8])
            if not any(map(process.grade, first_in_line)):
                bell.acquire(timeout=1)


class _Web(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener.fileno()}",
            "workers": 2,
            "worker_class": "gthread",
            "threads": 8,
            "preload_app": True,
            "graceful_timeout": _GRACE_SECONDS,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_fork": lambda arbiter, worker: _die_with(arbiter.pid),
        }
        for key, value in options.items():
            self.cfg.set(key, value)

    def load(self) -> Any:
        return get_wsgi_application()


def _die_with(parent: int) -> None:
    """Even after `kill -9`, nothing stays behind to hold the port or the data folder."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
