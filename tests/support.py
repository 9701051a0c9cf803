"""Submissions and commands for the tests."""

import os
import re
import subprocess
import sys
from pathlib import Path

from grader.rubric import load_course

ROOT = Path(__file__).resolve().parents[1]


def model_files(language, exercise="logistic"):
    folder = ROOT / "exercises" / exercise / "model" / language
    return {path.name: path.read_text("utf-8") for path in sorted(folder.glob("*.*"))}


def as_bytes(files):
    return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in as_bytes(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def run_cli(*words, env=None, cwd=None):
    return subprocess.run(
        [sys.executable, "-m", "grader", *map(str, words)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=240,
    )


def parts(result):
    return {part.name: part for part in result.parts}


def statuses(result):
    return {part.name: part.status.value for part in result.parts}


def with_line(language, line, part="predict"):
    """The model submission, with a line added at the top of one function."""
    files = model_files(language)
    name = part + (".py" if language == "python" else ".m")
    header = re.search(rf"^(def|function) .*\b{part}\(.*\n", files[name], re.MULTILINE)
    files[name] = files[name].replace(header[0], f"{header[0]}    {line}\n")
    return as_bytes(files)


def tight_course(folder, cpu_seconds=0.4):
    """The built-in course with limits that are quick to reach."""
    text = (ROOT / "rubric.yaml").read_text("utf-8")
    text = re.sub(r"cpu_seconds: \d+", f"cpu_seconds: {cpu_seconds}", text)
    (folder / "rubric.yaml").write_text(re.sub(r"memory_mb: \d+", "memory_mb: 200", text), "utf-8")
    return load_course(folder)
