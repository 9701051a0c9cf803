import re
import subprocess
import sys
from pathlib import Path

import reference

DOCS = Path(__file__).parents[2] / "docs"


def test_the_manual_names_every_function_and_its_example_runs():
    manual = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert [name for name in reference.__all__ if name.islower() and f"`{name}" not in manual] == []
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(example, {})


def test_the_tour_draws_the_pictures_that_its_page_lists(tmp_path):
    strict = ["-W", "error::RuntimeWarning", "-W", "error::UserWarning"]
    subprocess.run([sys.executable, *strict, DOCS / "tour.py", tmp_path], check=True)
    listed = re.findall(r"`(\w+\.png)`", (DOCS / "tour.md").read_text(encoding="utf-8"))
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(listed)
