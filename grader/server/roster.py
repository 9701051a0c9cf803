"""A class list, as an LMS exports it or an instructor types it, becomes accounts."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction

from grader.course.tables import Table, parse_table
from grader.errors import GraderError
from grader.server.models import Account, sign_in_key

MAX_STUDENTS = 20_000
_EMAIL = ("email", "email address", "mail")
# What students know by heart comes first.
_USERNAME = (
    *("username", "SIS login ID", "login", "login ID", "NetID", "user ID", "student ID"),
    *("student number", "ID number", "SID", "OrgDefinedId", "ID", *_EMAIL, "student"),
)
_NAME = ("name", "full name", "student name", "student")
_FIRST_NAME = ("first name", "given name")
_LAST_NAME = ("last name", "surname", "family name")
_TITLES = (*_USERNAME, *_NAME, *_FIRST_NAME, *_LAST_NAME)


@dataclass(frozen=True)
class Roster:
    students: list[Account]
    username_column: str


def read_roster(data: bytes, name: str) -> Roster:
    """Every student in the file, not yet saved, or a GraderError that names the line."""
    table = parse_table(data, name, _TITLES)
    if len(table.rows) > MAX_STUDENTS:
        raise GraderError(f"{name} has more rows than the limit of {MAX_STUDENTS:,}.")
    if not table.rows:
        raise GraderError(f"{name} has no students under a header such as: username,name,email")
    username = _username_column(table)
    if username is None:
        raise GraderError(
            f'{name}: no column identifies the students. Call one "username", "id" or "email".'
        )
    names, email = _name_columns(table, username), table.column(*_EMAIL)
    students: dict[str, Account] = {}
    for row in table.rows:
        student = Account(
            # Brightspace puts "#" before its identifiers.
            username=row.text(username).removeprefix("#"),
            name=" ".join(" ".join(map(row.text, names)).split()),
            email=row.text(email),
        )
        if not student.username:
            # Canvas has two such rows under its header.
            if student.name.casefold() in ("", "points possible") and not student.email:
                continue
            raise table.error(row, f'the cell under "{table.header[username]}" is empty.')
        if not student.username.isprintable() or "\0" in student.name + student.email:
            raise table.error(row, "a cell holds a line break or a control character.")
        if not any(map(str.isalnum, student.username)):
            raise table.error(row, f'"{student.username[:20]}" is not a user name.')
        try:
            student.clean_fields(exclude={"password"})
        except ValidationError as error:
            field, messages = next(iter(error.message_dict.items()))
            raise table.error(row, f"{field}: {messages[0]}") from error
        first = students.setdefault(sign_in_key(student.username), student)
        if (first.name, first.email) != (student.name, student.email):
            raise table.error(row, f'"{student.username}" is on an earlier line as somebody else.')
    return Roster(list(students.values()), table.header[username].strip())


@transaction.atomic
def enrol(students: list[Account]) -> tuple[int, int]:
    """Add the new students and update the known ones; count each. Nobody is removed."""
    known = {account.key: account for account in Account.objects.all()}
    added, updated = [], 0
    for student in students:
        student.key = sign_in_key(student.username)
        if (account := known.get(student.key)) is None:
            added.append(student)
            continue
        details = (student.name or account.name, student.email or account.email)
        if details != (account.name, account.email) and not account.is_staff:
            account.name, account.email = details
            account.save(update_fields=["name", "email"])
            updated += 1
    Account.objects.bulk_create(added, batch_size=500)
    return len(added), updated


def _username_column(table: Table) -> int | None:
    """Moodle exports "ID number" even where no student has one."""
    columns = (table.column(title) for title in _USERNAME)
    return next((c for c in columns if any(row.text(c) for row in table.rows)), None)


def _name_columns(table: Table, username: int) -> list[int | None]:
    whole = table.column(*_NAME)
    if whole is None or whole == username:
        return [table.column(*_FIRST_NAME), table.column(*_LAST_NAME)]
    return [whole]
