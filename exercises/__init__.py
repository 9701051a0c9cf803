"""The built-in course: a folder per exercise, and in `common` what several of them share."""
