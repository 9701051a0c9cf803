"""with_oct2py.py cold|class STUDENT...: a session for each student, and a call for each case.

`cold` uses the session that the import starts. `class` prints its seconds, less the import.
"""

import sys
import time

import cases
import oct2py


def mark(session: oct2py.Oct2Py, student: str) -> None:
    session.addpath(student)
    for case in cases.load():
        inputs = cases.octave_inputs(case)
        returned = session.feval(case["part"], *inputs, nout=len(case["expected"]))
        assert cases.is_right(case, cases.as_outputs(case, returned)), case["part"]


if __name__ == "__main__":
    way, *students = sys.argv[1:]
    began = time.perf_counter()
    for student in students:
        if way == "cold":
            mark(oct2py.octave, student)
        else:
            with oct2py.Oct2Py() as session:
                mark(session, student)
    print(time.perf_counter() - began)
