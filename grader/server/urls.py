"""Every address. A view needs a signed-in user unless it says otherwise."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from grader.client.protocol import API
from grader.server import admin
from grader.server.views import access, api, errors, exports, people, study, teach

_teaching = [
    path("", teach.overview, name="overview"),
    path("people/", people.people, name="people"),
    path("people/import", people.import_roster, name="import_roster"),
    path("people/invitations.csv", people.invite_class, name="invite_class"),
    path("people/invite", people.invite_one, name="invite_instructor"),
    path("people/<int:account_id>/invite", people.invite_one, name="invite"),
    path("log/", teach.log, name="log"),
    path("exercises/<name>/", teach.gradebook, name="gradebook"),
    path("exercises/<name>/regrade", teach.regrade, name="regrade"),
    path("exercises/<name>/report", exports.report, name="report"),
    path("exercises/<name>/grades.csv", exports.grades_file, name="export"),
    path("exercises/<name>/sheet", exports.fill, name="fill"),
    path("exercises/<name>/students/<int:account_id>/", teach.student, name="student"),
    path("exercises/<name>/students/<int:account_id>/regrade", teach.regrade, name="regrade"),
]

urlpatterns = [
    path("", study.home, name="home"),
    path("sign-in/", access.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("join/<secret>/", access.join, name="join"),
    path("account/", access.account, name="account"),
    path("account/token", access.token, name="token"),
    path("exercises/<name>/", study.exercise, name="exercise"),
    path("exercises/<name>/starter-<language>.zip", study.starter, name="starter"),
    path("submissions/<int:submission_id>/", study.submission, name="submission"),
    path("submissions/<int:submission_id>/result", study.result, name="result"),
    path("submissions/<int:submission_id>/files.zip", study.files, name="files"),
    path("teach/", include(_teaching)),
    path(f"{API}me", api.profile),
    path(f"{API}submissions", api.submit),
    path(f"{API}submissions/<int:submission_id>", api.verdict),
    path("admin/", admin.site.urls),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
