"""How long a student waits: a cold `grader check`, a save under `--watch`, and one page.

With the model sigmoid alone, nearly all of the time is the grader's own. The whole model adds
the training that oneVsAll does.
"""

import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from grader.engine import Grader
from grader.engine.start import start
from grader.reports import page
from grader.rubric import load_course
from grader.rubric.model import SUFFIXES

CHECK = [sys.executable, "-m", "grader", "check"]


def cold_check(folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(CHECK, cwd=folder, capture_output=True, check=False)
    return time.perf_counter() - began


def saves_to_reports(file: Path, saves: int) -> list[float]:
    waits = []
    with subprocess.Popen(
        [*CHECK, "--watch"], cwd=file.parent, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as watcher:
        assert watcher.stdout
        reports = (line for line in watcher.stdout if line.startswith(b"Checked at"))
        next(reports)
        for _ in range(saves):
            time.sleep(0.2)
            began = time.perf_counter()
            file.write_bytes(file.read_bytes() + b"\n")
            next(reports)
            waits.append(time.perf_counter() - began)
        watcher.send_signal(signal.SIGINT)
    return waits


def show(what: str, seconds: list[float]) -> None:
    median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"{what:<36} median {median:7.2f} ms, worst {worst:7.2f} ms of {len(seconds)}")


def main() -> None:
    course = load_course()
    for language, suffix in SUFFIXES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            start(folder, language)
            sigmoid = folder / f"sigmoid{suffix}"
            model = course.exercise().model_folder(language) / sigmoid.name
            sigmoid.write_bytes(model.read_bytes())
            show(f"{language}: cold check", [cold_check(folder) for _ in range(5)])
            show(f"{language}: from save to report", saves_to_reports(sigmoid, 30))
            shutil.copytree(model.parent, folder, dirs_exist_ok=True)
            show(f"{language}: the same, whole model", saves_to_reports(sigmoid, 30))
            with Grader(course) as grader:
                result = grader.check(folder)
    size = len(page.render(result).encode())
    show(
        f"a page of {size} bytes", timeit.repeat(lambda: page.render(result), number=1, repeat=500)
    )


if __name__ == "__main__":
    main()
