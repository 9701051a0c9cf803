"""with_otter.py AUTOGRADER NOTEBOOK...: Otter's quickest way, its API, with no container.

Prints its seconds, less the import.
"""

import sys
import time

import nbconvert.preprocessors  # noqa: F401  Otter would import it on the clock.
from otter.api import grade_submission

if __name__ == "__main__":
    autograder, *notebooks = sys.argv[1:]
    began = time.perf_counter()
    for notebook in notebooks:
        results = grade_submission(notebook, autograder, quiet=True)
        assert results.total == results.possible > 0, results.summary()
    print(time.perf_counter() - began)
