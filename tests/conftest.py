import signal

import pytest

from grader.rubric import load_course

# A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def grader(course):
    from grader.engine import Grader

    with Grader(course) as warm:
        yield warm
