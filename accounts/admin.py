"""The admin's pages for accounts, and for opening and closing sign-up."""

from collections.abc import Callable
from typing import Any

import allauth.account.admin
import django.contrib.auth.admin  # noqa: F401 - both register what is taken out below
from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.lifecycle import moderation
from accounts.models import LONGEST_REASON, Admission, User
from accounts.pages.viewer import player_of
from accounts.players import free_name
from foundation.admin import NoAddOrDelete, WithActions
from foundation.refusals import Refusal

admin.site.unregister([Group, allauth.account.models.EmailAddress])


class AccountForm(forms.ModelForm):
    def clean_username(self) -> str:
        return free_name(self.cleaned_data["username"], besides=self.instance)


class ActionFormWithReason(ActionForm):
    reason = forms.CharField(label=_("Reason, for a ban:"), max_length=LONGEST_REASON, required=False)


@admin.register(User)
class AccountAdmin(NoAddOrDelete, WithActions):
    """Accounts are made by signing up and ended by closing, so that results keep their players."""

    form = AccountForm
    action_form = ActionFormWithReason
    list_display = ["username", "kind", "standing", "is_organiser", "is_superuser", "owner", "date_joined"]
    list_filter = ["kind", "is_active", "is_approved_bot", "is_organiser", "is_superuser"]
    list_select_related = ["owner"]
    search_fields = ["folded_name", "username", "email"]
    ordering = ["-date_joined"]
    readonly_fields = ["email", "kind", "owner", "is_approved_bot", "standing", "date_joined", "last_login"]
    fields = ["username", "is_organiser", "is_superuser", *readonly_fields]
    actions = ["ban", "unban", "approve", "withdraw_approval"]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj is None or moderation.is_changeable(obj)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return [*self.readonly_fields, "is_superuser"] if obj == request.user else list(self.readonly_fields)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Limit the filters. By default any column can be filtered on, which could reveal a password's hash."""
        return lookup.removesuffix("__exact") in self.list_filter

    @admin.display(description=_("standing"))
    def standing(self, user: User) -> Any:
        if user.closed_at:
            return _("closed")
        standing = _("active") if user.is_active else _("banned")
        if not moderation.is_changeable(user):
            return standing
        link = _("Ban…") if user.is_active else _("See the ban")
        return format_html('{} · <a href="{}">{}</a>', standing, reverse("conduct:ban", args=[user.username]), link)

    @admin.action(description=_("Ban, with their bots, and forfeit their seats"))
    def ban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        """Bans many at once, with no end. A script written for release 1.0.0 sends no `reason` field."""
        reason, by = request.POST.get("reason", "").strip(), player_of(request)
        if "reason" in request.POST and not reason:
            self.message_user(request, _("A ban needs a reason. The banned player will read it."), messages.ERROR)
            return
        self._each(request, users, _("Banned."), lambda user: moderation.ban(user, by, timezone.now(), reason))

    @admin.action(description=_("Lift the ban"))
    def unban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._each(request, users, _("The ban is lifted."), lambda user: moderation.unban(user, timezone.now()))

    @admin.action(description=_("Approve these bots for the ladder"))
    def approve(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._each(request, users, _("Approved for the ladder."), moderation.approve_bot)

    @admin.action(description=_("Withdraw the approval of these bots"))
    def withdraw_approval(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._each(request, users, _("The approval is withdrawn."), moderation.withdraw_approval)

    def _each(self, request: HttpRequest, users: QuerySet[User], done: Any, act: Callable[[User], object]) -> None:
        for user in users:
            try:
                act(user)
            except Refusal as refusal:
                self.message_user(request, refusal.detail, messages.ERROR)
            else:
                self.log_change(request, user, str(done))
                self.message_user(request, f"{user.username}: {done}", messages.SUCCESS)


@admin.register(Admission)
class AdmissionAdmin(NoAddOrDelete, admin.ModelAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        admission, _created = Admission.objects.get_or_create(pk=1)
        return redirect("admin:accounts_admission_change", admission.pk)
