"""bare.py process|fork|warm STUDENT...: the cases' calls, unconfined and unjudged.

Leaves each student's outputs in their folder. `fork` and `warm` print their seconds.
"""

import gc
import importlib
import os
import pickle
import sys
import time
from pathlib import Path
from typing import Any

import cases

CASES = cases.load()


def load(student: str) -> dict[str, Any]:
    sys.path.insert(0, student)
    parts = {case["part"] for case in CASES}
    functions = {part: getattr(importlib.import_module(part), part) for part in parts}
    for part in parts:
        del sys.modules[part]
    sys.path.remove(student)
    return functions


def call(functions: dict[str, Any]) -> list[Any]:
    return [cases.as_outputs(case, functions[case["part"]](*case["inputs"])) for case in CASES]


def save(student: str, outputs: list[Any]) -> None:
    Path(student, "outputs.pickle").write_bytes(pickle.dumps(outputs))


def warm(student: str) -> float:
    functions = load(student)
    call(functions)
    began = time.perf_counter()
    outputs = call(functions)
    seconds = time.perf_counter() - began
    save(student, outputs)
    return seconds


def fork(student: str) -> float:
    began = time.perf_counter()
    if os.fork() == 0:
        save(student, call(load(student)))
        os._exit(0)
    os.wait()
    return time.perf_counter() - began


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    way, *students = sys.argv[1:]
    save(students[0], call(load(students[0])))
    if way != "process":
        # That first run has loaded the libraries.
        gc.freeze()
        print(sum(map(fork if way == "fork" else warm, students)))
