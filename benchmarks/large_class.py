"""Time, memory and repeatability of `grader grade` on large classes. Linux only.

scale   a small and a large Canvas zip, half Python and half Octave, a fifth with a mistake
unruly  a class with a tenth misbehaving, at --jobs 1 and then, shuffled, at --jobs 4

Every submission differs and nothing is reused. Exits 1 if a target is missed.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

from grader.rubric import load_course

COURSE = load_course()
MEMORY_TARGET_MB = 500
# What is put into `predict`, in Python and in Octave.
MISTAKE = (">= 0.5", "> 0.6")
MISBEHAVIOUR = [
    ("while True: pass", "while true, end"),
    ("return predict(theta, X)", "p = predict(theta, X);"),
    ("import os; os._exit(3)", "exit(3);"),
    ("import ctypes; ctypes.string_at(0)", "error('no');"),
    ("hoard = bytearray(8 << 30)", "hoard = ones(40000);"),
    ("input()", "input('? ');"),
    ("print('line\\n' * 200_000)", 'fputs(stdout, repmat("line\\n", 1, 2e5)); fclose all;'),
]


@dataclass(frozen=True)
class Sample:
    own_mb: float
    own_descriptors: int
    family_mb: float
    family_descriptors: int


@dataclass(frozen=True)
class Run:
    seconds: float
    samples: list[Sample]

    @property
    def peak_mb(self) -> float:
        return max(sample.own_mb for sample in self.samples)

    def early_and_late(self, field: str) -> tuple[float, float]:
        """Medians of the second and the last quarter. The first holds the start-up."""
        values = [getattr(sample, field) for sample in self.samples]
        quarter = max(len(values) // 4, 1)
        early = values[quarter : 2 * quarter] or values
        return statistics.median(early), statistics.median(values[-quarter:])


def submission(number: int, unruly: bool) -> dict[str, str]:
    is_octave = number % 2
    folder = COURSE.exercise().model_folder("octave" if is_octave else "python")
    comment = f"\n{'%' if is_octave else '#'} student {number}\n"
    files = {path.name: path.read_text("utf-8") + comment for path in folder.glob("*.*")}
    name = "predict.m" if is_octave else "predict.py"
    if unruly and number % 20 < 2:
        python, octave = MISBEHAVIOUR[number // 20 % len(MISBEHAVIOUR)]
        files[name] = (
            f"function p = predict(theta, X)\n  {octave}\nend{comment}"
            if is_octave
            else f"def predict(theta, X):\n    {python}{comment}"
        )
    elif number % 10 >= 8:
        files[name] = files[name].replace(*MISTAKE)
    return files


def write_class(path: Path, order: Iterable[int], unruly: bool = False) -> Path:
    """Students are graded in the order of their names, and keep their ids in any order."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for place, number in enumerate(order):
            for serial, (name, text) in enumerate(submission(number, unruly).items()):
                archive.writestr(f"student{place:06}_{number}_{serial}_{name}", text)
    return path


def grade(download: Path, out: Path, *options: object) -> Run:
    command = [sys.executable, "-m", "grader", "grade", download, "--out", out, *options]
    samples, start = [], time.perf_counter()
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes = [each.memory_info().rss / 2**20 for each in family]
                descriptors = [each.num_fds() for each in family]
                samples.append(Sample(sizes[0], descriptors[0], sum(sizes), sum(descriptors)))
            with suppress(psutil.TimeoutExpired):
                psutil.Process(process.pid).wait(0.25)
    seconds = time.perf_counter() - start
    if not (out / "grades.csv").exists() or b"not graded" in (out / "grades.csv").read_bytes():
        sys.exit(f"{download.name} was not graded whole.")
    return Run(seconds, samples)


def scale(folder: Path, sizes: list[int], jobs: list[int]) -> bool:
    print("students  jobs  seconds  ms each, beyond start-up  grader's own peak MB")
    met = True
    for count in jobs:
        few = 4 * count
        download = write_class(folder / "few.zip", range(few))
        start_up = grade(download, folder / f"few-{count}", "--jobs", count).seconds
        each_ms = []
        for size in sizes:
            download = write_class(folder / f"{size}.zip", range(size))
            run = grade(download, folder / f"{size}-{count}", "--jobs", count)
            each_ms.append(1000 * (run.seconds - start_up) / (size - few))
            print(f"{size:8}{count:6}{run.seconds:9.1f}{each_ms[-1]:26.2f}{run.peak_mb:22.0f}")
            met &= run.peak_mb < MEMORY_TARGET_MB
        met &= each_ms[-1] < 1.15 * each_ms[0]
    return met


def unruly(folder: Path, size: int) -> bool:
    rubric = yaml.safe_load(COURSE.path.read_text("utf-8"))
    rubric["exercises"]["logistic"]["parts"]["predict"]["limits"] = {"cpu_seconds": 0.3}
    (folder / "rubric.yaml").write_text(yaml.safe_dump(rubric, sort_keys=False), "utf-8")
    shuffled = random.Random(0).sample(range(size), size)
    results: list[dict[str, object]] = []
    flat = True
    for jobs, order in ((1, range(size)), (4, shuffled)):
        out = folder / f"unruly-{jobs}"
        if results:
            (out / "private").mkdir(parents=True)
            shutil.copy(folder / "unruly-1" / "private" / "seed.json", out / "private")
        download = write_class(folder / "unruly.zip", order, unruly=True)
        run = grade(download, out, "--jobs", jobs, "--rubric", folder / "rubric.yaml")
        results.append({f.stem: json.loads(f.read_bytes()) for f in (out / "results").iterdir()})
        print(f"{size} students, a tenth misbehaving, --jobs {jobs}: {run.seconds:.1f} s")
        for field in Sample.__dataclass_fields__:
            early, late = run.early_and_late(field)
            print(f"  {field.replace('_', ' '):20}{early:6.0f} early{late:6.0f} late")
            flat &= late <= 1.2 * early + 10
    first, second = results
    different = [student for student in first if first[student] != second.get(student)]
    print(f"Results that differ between the two runs: {len(different)}", *different[:10])
    return flat and not different and len(first) == len(second) == size


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=["scale", "unruly"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000], help="for scale")
    parser.add_argument("--jobs", type=int, nargs="+", default=[2], help="for scale")
    parser.add_argument("--unruly-size", type=int, default=2000)
    args = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as folder:
        if args.only != "unruly":
            met &= scale(Path(folder), args.sizes, args.jobs)
        if args.only != "scale":
            met &= unruly(Path(folder), args.unruly_size)
    print("Every target is met." if met else "A target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
