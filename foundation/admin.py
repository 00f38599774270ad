"""What the apps' admin pages share."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db.models import QuerySet
from django.http import HttpRequest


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
