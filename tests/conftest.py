import pytest

from grader.rubric import load_course


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def grader(course):
    from grader.engine import Grader

    with Grader(course) as warm:
        yield warm
