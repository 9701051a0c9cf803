import textwrap

import pytest
from support import ROOT, write_files

from grader.rubric import load_course


@pytest.fixture
def make_course(tmp_path):
    """A course of one exercise, `e`, from the YAML of its parts and its code."""

    def make(parts, code, files=None, settings=""):
        rubric = "exercises:\n  e:\n" + textwrap.indent(
            f"{settings}\nparts:\n{textwrap.indent(textwrap.dedent(parts), '  ')}", "    "
        )
        header = "import numpy as np\nfrom grader.author import *\n"
        contents = {
            "rubric.yaml": rubric,
            "exercises/e/exercise.py": header + textwrap.dedent(code),
        }
        return load_course(write_files(tmp_path / "course", contents | (files or {})))

    return make


@pytest.fixture(scope="session")
def numerics():
    return load_course(ROOT / "examples" / "numerics")
