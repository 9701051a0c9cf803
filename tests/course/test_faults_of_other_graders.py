"""Faults that users report in other graders, tried on one class in both languages.

Those about regrading are in test_regrading.py, and Excel's in test_tables_and_adjustments.py.
"""

import json

import pytest
from course.classes import cells, grade_rows
from support import run_cli, write_files

from grader.course import grade_class
from grader.rubric import load_course

RUBRIC = """\
exercises:
  faults:
    supplied: [scale.m, scale.py]
    parts:
      third: {points: 2, call: y = third(x)}
      sixth: {points: 2, call: y = sixth(x)}
      seventh: {points: 2, call: y = seventh(x)}
      inverse:
        points: 0.1
        call: y = inverse(x)
        cases: [{title: an integer, inputs: {x: 3}}]
      pair: {points: 0.2, call: "[A, b] = pair(x)"}
      wide: {points: 0.95, call: A = wide(x)}
"""
EXERCISE = """\
import numpy as np
from grader.author import Part

third, sixth, seventh = (Part(lambda x: 2 * x) for _ in range(3))
for part, count in ((third, 3), (sixth, 6), (seventh, 7)):
    for n in range(count):
        part.case(f"vector {n}")(lambda rng: (rng.uniform(1, 9, 4),))
third.case("a secret", hidden=True, weight=0)(lambda rng: (np.array([987654.0, 2, 3]),))
sixth.case("a secret", hidden=True, weight=0)(lambda rng: (np.array([987654.0, 2, 3]),))
inverse = Part(lambda x: 1 / x)
pair = Part(lambda x: (x * np.array([[1, 2], [3, 4]]), x + 1))
wide = Part(lambda x: x * np.array([[1, 2, 3], [4, 5, 6]]))
for part in (inverse, pair, wide):
    part.case("a number")(lambda rng: (rng.uniform(1, 9),))
"""
SUPPLIED = {
    "scale.m": "function s = scale()\n  s = 2;\nend\n",
    "scale.py": "def scale():\n    return 2\n",
}
# Each body in Python, then in Octave.
RIGHT = {
    "third": ("return scale() * x", "y = scale() * x;"),
    "sixth": ("return 2 * x", "y = 2 * x;"),
    "seventh": ("return 2 * x", "y = 2 * x;"),
    "inverse": ("return 1 / x", "y = 1 / x;"),
    "pair": ("return x * np.array([[1, 2], [3, 4]]), x + 1", "y = x * [1 2; 3 4]; b = x + 1;"),
    "wide": ("return x * np.array([[1, 2, 3], [4, 5, 6]])", "y = x * [1 2 3; 4 5 6];"),
}
STUDENTS = {
    "right": {},
    "wrong": dict.fromkeys(RIGHT, ("return -x", "y = -x; b = 0;")),
    "silent": dict.fromkeys(RIGHT, ("os._exit(0)", "exit(0);")),
    "stderr": {
        "third": ("print('oh', file=sys.stderr); return 2 * x", "fputs(stderr, 'oh'); y = 2 * x;")
    },
    "unreal": {
        "third": ("return x * np.nan", "y = x * NaN;"),
        "sixth": ("return x * np.inf", "y = x * Inf;"),
        "seventh": ("return 2 * x + 1j", "y = 2 * x + 1i;"),
    },
    "shapes": {
        "third": ("return (2 * x).reshape(-1, 1)", "y = 2 * x';"),
        "wide": ("return x * np.array([[1, 2, 3], [4, 5, 6]]).T", "y = x * [1 2 3; 4 5 6]';"),
    },
    "noisy": {
        "wide": (
            "os.write(1, b'\\xff'); print('line\\n' * 10**6); return x",
            'fwrite(stdout, 255); fputs(stdout, repmat("line\\n", 1, 1e6)); y = x;',
        )
    },
    "echo": {
        "third": ("print(x); raise ValueError(x)", "disp(x); error('%d ', x);"),
        "sixth": (
            "assert x.max() < 10, x; return 2 * x",
            "if max(x) > 10, error('%d ', x); end; y = 2 * x;",
        ),
    },
}
LANGUAGES = ("python", "octave")


def work(language, changes):
    bodies = RIGHT | changes
    if language == "python":
        top = "import os, sys\nimport numpy as np\nfrom scale import scale\n"
        return {f"{n}.py": f"{top}def {n}(x):\n    {body}\n" for n, (body, _) in bodies.items()}
    return {
        f"{n}.m": f"function {'[y, b]' if n == 'pair' else 'y'} = {n}(x)\n  {body}\nend\n"
        for n, (_, body) in bodies.items()
    }


def write_course(folder, rubric=RUBRIC):
    write_files(
        folder, {"rubric.yaml": rubric, "exercises/faults/exercise.py": EXERCISE} | SUPPLIED
    )


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    write_course(folder)
    for language in LANGUAGES:
        for student, changes in STUDENTS.items():
            write_files(folder / "class" / f"{student} {language}", work(language, changes))
        right = work(language, {})
        edited = {n: t.replace("2", "3") for n, t in SUPPLIED.items() if n[-2:] in "".join(right)}
        write_files(folder / "class" / f"edited {language}", right | edited)
        untidy = {n.replace("sixth.", "sixth (1)."): text for n, text in right.items()}
        untidy |= {f"__MACOSX/ex/._{name}": b"\x00\x05\x16\x07" for name in right}
        write_files(folder / "class" / f"Zoë O'Neil {language}", untidy)
    sheet = "Student,ID,Section,faults (1)\nPoints Possible,,,7.25\nright python,1,A,\n"
    write_files(folder, {"sheet.csv": sheet})
    done = run_cli(
        *("grade", "class", "--out", "out", "--sheet", "sheet.csv"),
        cwd=folder,
        env={"LANG": "C", "LC_ALL": "C"},
    )
    assert done.returncode == 0, done.stderr
    return folder / "out"


@pytest.fixture(params=LANGUAGES)
def result(request, out):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    def read(student):
        name = f"{student} {request.param}"
        text = (out / "results" / f"{name}.json").read_text("utf-8")
        found = json.loads(text, parse_constant=refuse)
        page = (out / "feedback" / f"{name}.html").read_text("utf-8")
        return found | {part["name"]: part for part in found["parts"]} | {"sent": text + page}

    return read


def test_points_add_up_exactly_in_every_export(result, out):
    right = result("right")
    assert [right[part]["score"] for part in ("third", "sixth", "seventh")] == [2, 2, 2]
    assert right["score"] == 7.25
    assert "7.25 / 7.25" in right["sent"]
    assert grade_rows(out)[right["student"]]["score"] == "7.25"
    assert cells((out / "sheet-filled.csv").read_bytes())[2][3] == "7.25"


@pytest.mark.parametrize("part", ["inverse", "pair"])
def test_an_integer_input_and_a_matrix_as_the_first_of_two_outputs(result, part):
    assert result("right")[part]["status"] == "passed"


@pytest.mark.parametrize("student", ["wrong", "silent"])
def test_wrong_or_silent_work_scores_nothing(result, student):
    assert result(student)["score"] == 0


@pytest.mark.parametrize("student", ["stderr", "Zoë O'Neil", "edited"])
def test_stderr_untidy_names_and_an_edited_supplied_file_cost_nothing(result, student):
    assert result(student)["score"] == 7.25


def test_nan_inf_and_complex_values_fail_by_name(result):
    unreal = result("unreal")
    for part, name in (("third", "nan"), ("sixth", "inf"), ("seventh", "complex")):
        assert unreal[part]["score"] == 0
        assert name in unreal[part]["message"].lower()


def test_a_column_passes_but_a_transposed_matrix_does_not(result):
    shapes = result("shapes")
    assert (shapes["third"]["score"], shapes["wide"]["score"]) == (2, 0)
    assert "3×2" in shapes["wide"]["message"].replace(" ", "")


def test_a_flood_of_output_gives_a_small_valid_report(result):
    noisy = result("noisy")
    assert "line" in noisy["wide"]["printed"]
    assert len(noisy["sent"]) < 50_000


def test_a_secret_input_is_not_echoed(result):
    sent = result("echo")["sent"]
    assert result("echo")["third"]["status"] == "error"
    assert "a secret" in "".join(result("echo")["sixth"]["notes"])
    assert "98765" not in sent.replace(".", "")


def test_a_memory_limit_too_tight_to_start_is_not_a_zero(tmp_path):
    write_course(tmp_path, "defaults: {limits: {memory_mb: 1}}\n" + RUBRIC)
    write_files(tmp_path / "class" / "ann", work("python", {}))
    refused = run_cli("grade", "class", "--out", "out", cwd=tmp_path)
    assert refused.returncode == 2
    assert "memory_mb" in refused.stderr
    assert not (tmp_path / "out").exists()

    write_course(tmp_path, "defaults: {limits: {memory_mb: 64}}\n" + RUBRIC)
    write_files(tmp_path / "class" / "bob", work("octave", {}))
    grades = grade_class(tmp_path / "class", tmp_path / "out", course=load_course(tmp_path))
    assert [record.grade.score for record in grades.records] == [7.25, 7.25]
