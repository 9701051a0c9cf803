"""The grader's own faults: signals, dead workers, a full disk, a second run."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from course.classes import HALF_PY, RIGHT_M, RIGHT_PY, scores, small_course
from support import run_cli, write_files

from grader.course import grade_class, store
from grader.engine import Grader
from grader.errors import GraderError
from grader.result import Result

ENDLESS = {
    "y/w.py": "def twice(x):\n    open('stuck', 'w')\n    while True:\n        pass\n",
    "z/twice.m": "function y = twice(x)\n  fopen('stuck', 'w');\n  while true\n  end\nend\n",
}


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def loops_entered(run):
    folders = set()
    for process in run.children(recursive=True):
        with suppress(psutil.Error):
            folders.add(Path(process.cwd()))
    return sum((folder / "stuck").exists() for folder in folders)


@contextmanager
def stuck_run(folder, jobs):
    """A run that has graded one student and is in the endless loop of another."""
    small_course(folder, cpu_seconds=100)
    write_files(folder / "class", {"a/w.py": RIGHT_PY} | ENDLESS)
    command = [sys.executable, "-m", "grader", "grade", "class", "--out", "out", f"--jobs={jobs}"]
    with psutil.Popen(command, cwd=folder, start_new_session=True, stderr=subprocess.PIPE) as run:
        try:
            wait_until((folder / "out" / "feedback" / "a.html").exists)
            wait_until(lambda: loops_entered(run) == min(jobs, 2))
            family = run.children(recursive=True)
            yield run
            wait_until(lambda: not any(map(is_alive, family)))
        finally:
            with suppress(psutil.NoSuchProcess):
                run.kill()


@pytest.mark.parametrize("jobs", [1, 3])
def test_ctrl_c_leaves_no_process_and_no_false_grade(tmp_path, jobs):
    with stuck_run(tmp_path, jobs) as run:
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait(20) == 130
        assert run.stderr.read() == b""
    assert [path.name for path in (tmp_path / "out" / "results").iterdir()] == ["a.json"]


def test_a_second_run_is_refused_and_after_kill_9_the_job_is_finished(tmp_path, monkeypatch):
    work, out = tmp_path / "class", tmp_path / "out"
    with stuck_run(tmp_path, 2) as run:
        course = small_course(tmp_path, cpu_seconds=100)
        with monkeypatch.context() as patch, pytest.raises(GraderError, match="Another run"):
            patch.setattr(store, "_LOCK_WAIT_SECONDS", 0)
            grade_class(work, out, course=course)
        run.kill()
    write_files(work, {"y/w.py": HALF_PY, "z/twice.m": RIGHT_M["twice.m"]})
    write_files(out, {"results/.123.partial": "{"})
    assert grade_class(work, out, course=course, jobs=2).reused == 1
    assert scores(out) == {"a": "10", "y": "7.25", "z": "7.25"}
    assert len(list((out / "results").iterdir())) == 3


def test_a_worker_that_dies_is_replaced(tmp_path, sums, monkeypatch):
    grade = Grader.grade

    def fragile(self, *args, student, **options):
        if student == "always" or (student == "once" and not (tmp_path / "died").exists()):
            (tmp_path / ("died" if student == "once" else "died again")).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if student == "bug":
            raise KeyError("SECRET")
        return grade(self, *args, student=student, **options)

    monkeypatch.setattr(Grader, "grade", fragile)
    students = ["always", "bug", "once", "x", "y", "z"]
    work = write_files(tmp_path / "class", {f"{s}/w.py": RIGHT_PY for s in students})
    grades = grade_class(work, tmp_path / "out", course=sums, jobs=2)
    assert (tmp_path / "died").exists()
    assert grades.failed == ["always", "bug"]
    assert list(scores(tmp_path / "out").values()) == ["", "", "10", "10", "10", "10"]
    assert "SECRET" not in (tmp_path / "out" / "feedback" / "bug.html").read_text()


def test_a_full_disk_leaves_earlier_results_whole(tmp_path, sums, monkeypatch):
    work = write_files(tmp_path / "class", {f"{s}/w.py": HALF_PY for s in "ab"})
    out = tmp_path / "out"
    grade_class(work, out, course=sums, jobs=1)
    write_files(work, {"b/w.py": RIGHT_PY})
    write_bytes = type(out).write_bytes

    def run_out_of_room(path, content):
        if path.parent != out / "results":
            return write_bytes(path, content)
        write_bytes(path, content[:10])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(GraderError, match="No space left"):
        patch.setattr(type(out), "write_bytes", run_out_of_room)
        grade_class(work, out, course=sums, jobs=2)
    assert [Result.from_json(f.read_text()).score for f in (out / "results").iterdir()] == [
        7.25
    ] * 2
    assert [c.student for c in grade_class(work, out, course=sums, jobs=1).changes] == ["b"]
    assert Result.from_json((out / "results" / "b.json").read_text()).score == 10


def test_without_confinement_only_trusted_work_is_graded(tmp_path, sums):
    work = write_files(tmp_path / "class", {"a/w.py": RIGHT_PY, "b/w.py": HALF_PY})
    command = ("grade", work, "--out", tmp_path / "out", "--rubric", sums.path, "--jobs", 2)
    elsewhere = {"GRADER_NO_LANDLOCK": "1", "GRADER_NO_FORK": "1"}
    refused = run_cli(*command, env=elsewhere)
    assert refused.returncode == 2
    assert "--trusted" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert run_cli(*command, "--trusted", env=elsewhere).returncode == 0
    assert scores(tmp_path / "out") == {"a": "10", "b": "7.25"}


def test_a_script_needs_no_main_guard(tmp_path, sums):
    script = (
        "from grader.course import grade_class\nfrom grader.rubric import load_course\n"
        "print('once')\n"
        f"grades = grade_class('class', 'out', course=load_course({str(sums.path)!r}), jobs=2)\n"
        "print([record.grade.score for record in grades.records])\n"
    )
    write_files(tmp_path, {"go.py": script, "class/a/w.py": RIGHT_PY, "class/b/w.py": HALF_PY})
    printed = subprocess.check_output([sys.executable, "go.py"], cwd=tmp_path, text=True)
    assert printed == "once\n[10.0, 7.25]\n"


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("missing", {}, "no folder or zip"),
        ("class/a", {}, "grader check"),
        ("out", {}, "among the submissions"),
        ("class", {"jobs": 0}, "at least 1"),
        ("class", {"column": "HW"}, "needs --sheet"),
        ("class", {"sheet": "missing.csv"}, "Cannot read"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, sums, source, options, cause):
    write_files(tmp_path, {"class/a/w.py": RIGHT_PY})
    with pytest.raises(GraderError, match=cause):
        grade_class(tmp_path / source, tmp_path / "out", course=sums, **options)
    assert not (tmp_path / "out").exists()


def test_a_rubric_among_the_submissions_is_not_run_unasked(tmp_path):
    small_course(tmp_path)
    done = run_cli("grade", ".", "--out", "out", cwd=tmp_path)
    assert done.returncode == 2
    assert "--rubric" in done.stderr
