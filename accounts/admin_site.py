"""Django's admin, for superusers only and with no sign-in page of its own."""

from typing import Any

from django.contrib import admin
from django.contrib.admin import apps
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _


class AdminSite(admin.AdminSite):
    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from foundation import this_site  # this module is imported before the models

        name = this_site.name()
        header = _("%(site_name)s administration") % {"site_name": name}
        return super().each_context(request) | {"site_title": name, "site_header": header}

    def has_permission(self, request: HttpRequest) -> bool:
        return bool(request.user.is_active and request.user.is_superuser)

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Use the site's own sign-in page, which has the rate limits."""
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise PermissionDenied
        query = urlencode({"next": request.GET.get("next") or reverse("admin:index")})
        return redirect(f"{reverse('account_login')}?{query}")

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        """Use the site's own page, which mails the account about the change."""
        return redirect("account_change_password")


class AdminConfig(apps.AdminConfig):
    default_site = "accounts.admin_site.AdminSite"
