import contextlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import reference

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@pytest.fixture
def problem():
    """X with the ones column, labels that no line separates, and some weights."""
    rng = np.random.default_rng(0)
    X = reference.add_ones(rng.normal(size=(60, 3)))
    y = (X @ [0.5, 1, -2, 0.3] + rng.logistic(size=60) > 0).astype(int)
    return X, y, rng.normal(size=4)


@pytest.fixture
def course_data():
    def load(name):
        folder = ROOT.parent / "shared" / "data"
        if not folder.is_dir():
            pytest.skip("the course's data is not in ../shared/data")
        table = np.loadtxt(folder / f"{name}.txt", delimiter=",")
        return table[:, :-1], table[:, -1]

    return load


@pytest.fixture(scope="session")
def run_in_octave(tmp_path_factory):
    """run(code, **variables) gives the workspace afterwards, with any output as "printed".

    Importing oct2py starts a session and fixes its settings, so it gets a process of its own.
    OCTAVE_EXECUTABLE chooses the Octave.
    """
    folders = [HERE / "octave", ROOT / "exercises" / "supplied"]
    with subprocess.Popen(
        [sys.executable, HERE / "octave" / "serve.py", *folders],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=tmp_path_factory.mktemp("octave"),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    ) as server:

        def run(code, **variables):
            with contextlib.suppress(BrokenPipeError, EOFError):
                pickle.dump((code, variables), server.stdin)
                server.stdin.flush()
                reply = pickle.load(server.stdout)
                if isinstance(reply, str):
                    raise RuntimeError(reply)
                return reply
            pytest.fail("These tests need GNU Octave, and it did not start.")

        yield run
