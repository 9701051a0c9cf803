"""The YAML and the exercise folders as typed objects, and the drawing of cases."""

from grader.rubric.digest import fingerprint
from grader.rubric.load import find_rubric, load_course
from grader.rubric.materials import handout, starter_files
from grader.rubric.model import Course, Exercise

__all__ = [
    "Course",
    "Exercise",
    "find_rubric",
    "fingerprint",
    "handout",
    "load_course",
    "starter_files",
]
