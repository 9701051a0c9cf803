"""Worker processes that are replaced when they die, and that never outlive their parent.

The standard pools give up on every task when one worker dies, and cannot stop a running one.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection, wait
from typing import Protocol, TypeVar

from grader.errors import GraderError

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_TRIES = 3
# One task waits behind the running one, so that a worker never idles for its parent.
_IN_HAND = 2
_GRACE_SECONDS = 0.4


class Work(Protocol[T_co]):
    def start(self) -> AbstractContextManager[Callable[[int], T_co]]:
        """In each worker: the function that does a task, given its number."""

    def give_up(self, task: int) -> T_co:
        """In the parent: the outcome of a task that took down every worker that it was given to."""


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(work: Work[T], count: int, jobs: int) -> Generator[T, None, None]:
    """The outcome of each task, as they finish. Close the generator to stop the workers."""
    if min(jobs, count) <= 1:
        with work.start() as do:
            yield from map(do, range(count))
        return
    waiting = deque(range(count))
    deaths: Counter[int] = Counter()
    workers: dict[object, _Worker] = {}
    try:
        while waiting or any(worker.tasks for worker in workers.values()):
            while waiting and len(workers) < min(jobs, count):
                worker = _Worker(work, _free_core(jobs, workers.values()))
                workers[worker.pipe] = worker
            # The last tasks are not queued, in case they would wait behind a slow one.
            for in_hand in range(_IN_HAND if len(waiting) > jobs else 1):
                for worker in workers.values():
                    if waiting and len(worker.tasks) <= in_hand:
                        worker.give(waiting.popleft())
            for pipe in wait([worker.pipe for worker in workers.values()]):
                worker = workers[pipe]
                try:
                    outcome = worker.pipe.recv()
                except (EOFError, OSError):
                    _stop([workers.pop(pipe)])
                    if worker.tasks:
                        deaths[worker.tasks[0]] += 1
                        if deaths[worker.tasks[0]] == _TRIES:
                            yield work.give_up(worker.tasks.popleft())
                    waiting.extendleft(reversed(worker.tasks))
                    continue
                if isinstance(outcome, Exception):
                    raise outcome
                worker.tasks.popleft()
                yield outcome
    finally:
        _stop(workers.values())


def _free_core(jobs: int, workers: Iterable["_Worker"]) -> int | None:
    """With a worker for each core, each keeps to one, so its interpreters find a warm cache."""
    if not hasattr(os, "sched_getaffinity") or jobs != cores():
        return None
    return min(os.sched_getaffinity(0) - {worker.core for worker in workers})


class _Worker:
    def __init__(self, work: Work[object], core: int | None) -> None:
        self.core = core
        self.tasks: deque[int] = deque()
        self.pipe, theirs = multiprocessing.Pipe()
        # A fork starts warm, and needs no `__main__` guard in the caller's script.
        can_fork = sys.platform == "linux" and not os.environ.get("GRADER_NO_FORK")
        context = (
            multiprocessing.get_context("fork")
            if can_fork
            else multiprocessing.get_context("spawn")
        )
        self.process = context.Process(target=_serve, args=(work, theirs, core), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, task: int) -> None:
        self.tasks.append(task)
        # A death is noticed when the reply is read.
        with suppress(OSError):
            self.pipe.send(task)


def _stop(workers: Iterable[_Worker]) -> None:
    """Ask first, so that they remove their temporary folders."""
    workers = list(workers)
    for worker in workers:
        worker.process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for worker in workers:
        worker.process.join(max(deadline - time.monotonic(), 0))
        worker.process.kill()
        worker.process.join()
        worker.process.close()
        worker.pipe.close()


def _serve(work: Work[object], pipe: Connection, core: int | None) -> None:
    signal.signal(signal.SIGTERM, _leave)
    if core is not None:
        os.sched_setaffinity(0, {core})
    # What the parent loaded lives to the end, so the collector need not visit it.
    gc.freeze()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        # Ctrl-C is the parent's alone. If it reached a student's code, that would read as a crash.
        os.setsid()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        try:
            with work.start() as do:
                while True:
                    pipe.send(do(pipe.recv()))
        except (GraderError, OSError) as error:
            pipe.send(error)


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(1)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_GRACE_SECONDS)
        os._exit(1)
