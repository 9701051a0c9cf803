"""From the first link to the exported grade, in a real browser as wide as a phone.

With SCREENSHOTS set to a folder, each page is saved there, at desktop width too.
"""

import csv
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from server.running import PASSWORD, Server, work
from support import write_files

PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1200, "height": 640}
WRONG_TRAINING = b"def oneVsAll(X, y, num_labels, lambda_):\n    return X[:num_labels]\n"
UNLABELLED = """() => [...document.querySelectorAll("input, select")]
    .filter((field) => !["hidden", "submit"].includes(field.type))
    .filter((field) => !field.labels.length && !field.ariaLabel).map((field) => field.name)"""


@pytest.fixture
def server(tmp_path, write_rubric):
    env = {"GRADER_MAX_UPLOAD_MB": "1"}
    with Server(tmp_path, "--jobs", 1, "--rubric", write_rubric(tmp_path), env=env) as started:
        yield started


@pytest.fixture
def new_page():
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page():
            page = browser.new_page(viewport=PHONE)
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda line: "Security Policy" in line.text and errors.append(line))
            return page

        yield open_page
        browser.close()
    assert errors == []


def inspect(page, name):
    page.wait_for_load_state()
    assert (page.locator("h1").count(), page.evaluate(UNLABELLED)) == (1, []), name
    assert "</" not in page.inner_text("body"), name
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
    if folder := os.environ.get("SCREENSHOTS"):
        for device, size in (("desktop", DESKTOP), ("phone", PHONE)):
            page.set_viewport_size(size)
            page.screenshot(path=Path(folder, f"{name}-{device}.png"), full_page=True)


def click(page, name):
    link = page.get_by_role("link", name=name, exact=True)
    link.or_(page.get_by_role("button", name=name, exact=True)).first.click()


def downloaded_rows(page, name):
    with page.expect_download() as download:
        click(page, name)
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def choose_password(page):
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password confirmation").fill(PASSWORD)
    click(page, "Save and sign in")


def hand_in(page, folder, files):
    page.get_by_label("Your files").set_input_files(list(write_files(folder, files).iterdir()))
    click(page, "Hand in")


def test_from_invitation_to_exported_grade(server, new_page, tmp_path):
    teacher, student = new_page(), new_page()
    teacher.goto(server.first_link)
    inspect(teacher, "first-link")
    teacher.get_by_label("User name").fill("teacher")
    choose_password(teacher)
    inspect(teacher, "overview")

    click(teacher, "Import a roster")
    roster = "Username;Name;Email\nzon;Zoë O'Neil;zoe.oneil@students.example.edu\nbo;Bo Li;\n"
    write_files(tmp_path, {"roster.csv": roster})
    teacher.get_by_label("CSV file").set_input_files(tmp_path / "roster.csv")
    click(teacher, "Import")
    inspect(teacher, "people")
    links = {row["username"]: row["link"] for row in downloaded_rows(teacher, "Download links")}
    click(teacher, "New link for bo")
    inspect(teacher, "invitation")
    click(teacher, "Exercises")
    click(teacher, "Logistic regression")
    teacher.get_by_label("State").select_option("open")
    teacher.get_by_label("Attempt limit").fill("3")
    click(teacher, "Save settings")

    student.goto(links["zon"])
    inspect(student, "join")
    choose_password(student)
    click(student, "Sign out")
    student.goto(links["zon"])
    inspect(student, "used-link")
    click(student, "Go to the course")
    inspect(student, "sign-in")
    student.get_by_label("User name").fill("zon")
    student.get_by_label("Password").fill(PASSWORD)
    click(student, "Sign in")
    click(student, "Logistic regression")
    expect(student.locator("#handout")).to_contain_text("sigmoid")
    hand_in(student, tmp_path / "large", {"data.zip": b"x" * 2**21})
    assert "1 MB" in student.get_by_label("Your files").evaluate("e => e.validationMessage")

    # The worker is kept busy, so that the page is seen before its result exists.
    hand_in(student, tmp_path / "first", work(slow=True) | {"oneVsAll.py": WRONG_TRAINING})
    expect(student.get_by_text("is being graded")).to_be_visible()
    student.evaluate("window.neverReloaded = true")
    expect(student.get_by_text("Score: 65 / 100")).to_be_visible(timeout=60_000)
    assert student.evaluate("window.neverReloaded")
    student.get_by_text("oneVsAll.py", exact=True).last.click()
    inspect(student, "submission")
    click(student, "Logistic regression")
    hand_in(student, tmp_path / "second", work("octave"))
    expect(student.get_by_text("Score: 100 / 100")).to_be_visible(timeout=60_000)
    click(student, "Logistic regression")
    expect(student.get_by_text("2 of 3")).to_be_visible()
    inspect(student, "exercise")
    click(student, "Exercises")
    inspect(student, "home")
    click(student, "Account")
    inspect(student, "account")
    click(student, "Make a token")
    inspect(student, "token")

    teacher.reload()
    grades = downloaded_rows(teacher, "Export grades")
    assert [(row["name"], row["score"]) for row in grades] == [("Bo Li", ""), ("Zoë O'Neil", "100")]
    click(teacher, "Zoë O'Neil")
    teacher.get_by_label("Extension until").fill("2031-03-04T12:00")
    teacher.get_by_label("Override the grade").fill("92.5")
    teacher.get_by_label("Reason").fill("Could not explain oneVsAll")
    click(teacher, "Save adjustments")
    inspect(teacher, "student")
    click(teacher, "Log")
    expect(teacher.get_by_text("100 → 92.5")).to_be_visible()
    inspect(teacher, "log")
    teacher.goto(f"{server.url}/teach/exercises/logistic/")
    inspect(teacher, "gradebook")
    assert downloaded_rows(teacher, "Export grades")[1]["score"] == "92.5"
    click(teacher, "Class report")
    inspect(teacher, "report")
    teacher.goto(f"{server.url}/teach/people/")
    click(teacher, "Edit zon")
    inspect(teacher, "admin")
    assert "Traceback" not in server.output
