"""What the apps' admin pages share, and the page for the site's name and welcome."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db.models import QuerySet, TextField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from foundation.models import DEFAULT_SITE_NAME, SiteIdentity
from foundation.text.controls import without_controls
from foundation.text.fields import LongText


class WithActions(admin.ModelAdmin):
    """For admin pages with actions. It checks the ticked keys, which Django passes on unchecked."""

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        try:
            for key in request.POST.getlist(ACTION_CHECKBOX_NAME):
                ProhibitNullCharactersValidator()(self.opts.pk.to_python(key))
        except ValidationError:
            raise BadRequest("A ticked row has an impossible key.") from None
        return super().response_action(request, queryset)


class NoAddOrDelete:
    """For admin pages of rows that only services make and remove."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(NoAddOrDelete):
    """For admin pages of rows that only services may write."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class SiteIdentityForm(forms.ModelForm):
    def clean_name(self) -> str:
        """One line, since it goes into mail headers."""
        return " ".join(without_controls(self.cleaned_data["name"]).split()) or DEFAULT_SITE_NAME


@admin.register(SiteIdentity)
class SiteIdentityAdmin(NoAddOrDelete, admin.ModelAdmin):
    form = SiteIdentityForm
    formfield_overrides = {TextField: {"form_class": LongText}}

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        identity, _created = SiteIdentity.objects.get_or_create(pk=1)
        return redirect("admin:foundation_siteidentity_change", identity.pk)
