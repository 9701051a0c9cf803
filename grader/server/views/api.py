"""What `grader submit` calls. A token opens these alone, and a cookie does not open them."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from grader.client.protocol import Profile, Receipt, Verdict, Work
from grader.server import accounts, grades, intake
from grader.server.limits import Refusal
from grader.server.models import Account
from grader.server.served import served
from grader.server.views.guards import View, find_assignment, find_submission


def token_account(request: HttpRequest) -> Account | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return accounts.token_owner(token) if scheme.lower() == "bearer" else None


def _endpoint(answer: Callable[..., msgspec.Struct]) -> View:
    @wraps(answer)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        account = token_account(request)
        if account is None:
            raise Refusal("The token is missing or no longer good.", HTTPStatus.UNAUTHORIZED)
        reply = answer(request, account, **arguments)
        return HttpResponse(msgspec.json.encode(reply), "application/json")

    return login_not_required(csrf_exempt(view))


@require_GET
@_endpoint
def profile(request: HttpRequest, account: Account) -> Profile:
    return Profile(
        username=account.username,
        course=served().course.title,
        exercises=[assignment.name for assignment in intake.visible_assignments(account)],
        max_upload_bytes=served().config.max_upload_mb * 2**20,
    )


@require_POST
@_endpoint
def submit(request: HttpRequest, account: Account) -> Receipt:
    try:
        work = msgspec.json.decode(request.body, type=Work)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"This is not a submission: {error}", HTTPStatus.BAD_REQUEST) from error
    try:
        assignment = find_assignment(account, work.exercise)
    except Http404:
        raise Refusal("The site has no such exercise.", HTTPStatus.NOT_FOUND) from None
    delivery = intake.receive(account, assignment, work.files)
    submission = delivery.submission
    allowance = intake.allowance(grades.entry_of(account, assignment), submission.received_at)
    return Receipt(
        id=submission.pk,
        exercise=assignment.name,
        received_at=submission.received_at.astimezone(served().zone),
        digest=submission.upload_id,
        repeated=delivery.repeated,
        attempts_used=allowance.used,
        attempt_limit=allowance.limit,
    )


@require_GET
@_endpoint
def verdict(request: HttpRequest, account: Account, submission_id: int) -> Verdict:
    submission = find_submission(account, submission_id)
    if submission.waiting and submission.score is None:
        return Verdict(waiting=True)
    entry = grades.entry_of(submission.student, submission.assignment)
    return Verdict(
        waiting=False,
        result=grades.result_of(entry, submission),
        remarks=list(grades.submission_grade(entry, submission).remarks),
    )
