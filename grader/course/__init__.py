"""A whole class: LMS downloads and gradebooks, the late policy, and the instructor's reports."""

from grader.course.run import ClassGrades, grade_class

__all__ = ["ClassGrades", "grade_class"]
