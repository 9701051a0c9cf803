"""Usage: python -m grader.authoring.autograder /autograder USER [--self-test]."""

import sys
from pathlib import Path

from grader.authoring.autograder.run import grade_submission, self_test
from grader.errors import GraderError

root, user, *options = sys.argv[1:]
try:
    (self_test if options == ["--self-test"] else grade_submission)(Path(root), user)
except (GraderError, OSError) as error:
    # With no results.json, Gradescope shows an autograder failure rather than a score.
    sys.exit(f"grader: {error}")
