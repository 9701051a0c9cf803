"""Submissions and commands for the tests."""

import os
import subprocess
import sys
from pathlib import Path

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
