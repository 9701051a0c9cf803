"""A file, folder, zip or notebook becomes the code and entry points to run."""

from grader.submission.definitions import Prepared
from grader.submission.upload import Source, Upload, read_upload
from grader.submission.work import Work

__all__ = ["Prepared", "Source", "Upload", "Work", "read_upload"]
