import pytest
from support import as_bytes, parts


@pytest.fixture
def mark(grader):
    """Grades named files, and gives the parts by name."""

    def mark(files, exercise="logistic", grader=grader):
        result = grader.check(as_bytes(files), exercise)
        assert result.graded, result.problem
        return parts(result)

    return mark
