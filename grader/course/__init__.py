"""A whole class: LMS downloads and gradebooks, the late policy, and the instructor's reports."""
