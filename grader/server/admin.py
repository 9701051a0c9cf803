"""Django's admin, for accounts. Grades change on the site's own pages, which log each change."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import method_decorator

from grader.server.forms import AccountForm
from grader.server.models import Account


class Admin(admin.AdminSite):
    site_header = site_title = "Grader"
    index_title = "Administration"
    enable_nav_sidebar = False

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one way in, and it has a rate limit."""
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied
        return redirect_to_login(reverse("admin:index"))


site = Admin()


@admin.register(Account, site=site)
class AccountAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = AccountForm
    fields = ("username", "name", "email", "is_active", "is_staff")
    list_display = (*fields, "last_login")
    list_filter = ("is_staff", "is_active")
    search_fields = ("username", "name", "email")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        """So that the last instructor cannot lock everybody out."""
        return ("is_active", "is_staff") if obj == request.user else ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
