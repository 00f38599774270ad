"""What the organiser's forms share: an idempotency key, a reason, long menus, durations and local times."""

import secrets
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeAlias
from zoneinfo import ZoneInfo

from django import forms
from django.db import models
from django.forms.utils import flatatt
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.refusals import Refusal
from foundation.text.fields import LongText
from foundation.text.wording import duration
from games.play.rulings import MAX_REASON
from tournaments.log import Intent
from tournaments.models.settings import Setting
from tournaments.policy import plans

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

Text: TypeAlias = "_StrOrPromise"

UNITS = [(1, _("seconds")), (60, _("minutes")), (3_600, _("hours")), (86_400, _("days"))]


def new_key() -> str:
    return secrets.token_urlsafe(16)


class KeyedForm(forms.Form):
    """Each rendering has its own key, so that sending it twice is one act."""

    key = forms.CharField(widget=forms.HiddenInput, initial=new_key, max_length=64, required=False)
    situation = forms.CharField(widget=forms.HiddenInput, required=False)  # see tournaments.policy.situations

    def __init__(self, data: Any = None, files: Any = None, *, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, files, initial=initial, label_suffix="")
        self.status = 422

    def intent(self, by: User) -> Intent:
        sent = self.cleaned_data
        return Intent(by, timezone.now(), sent.get("reason", ""), sent["key"], sent["situation"])

    def describe_situation(self) -> str:
        """The facts that the page rests on, as they are now."""
        return ""

    def show_refusal(self, refusal: Refusal) -> None:
        """Beside the field that it names, if the form has it."""
        named = refusal.extra.get("field")
        self.add_error(named if named in self.fields else None, refusal.detail)
        self.status = refusal.status
        if refusal.code == "key_reused":
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["key"] = new_key()
        if refusal.code == "situation_changed":  # they have now been warned, so accept the next submit
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["situation"] = self.describe_situation()

    @property
    def reply_status(self) -> int:
        return self.status if self.errors else 200


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=_("Why") if required else _("Why (optional)"),
        help_text=_("It goes in the public log, with your name."),
        max_length=MAX_REASON,
        required=required,
    )


class LongSelect(forms.Select):
    """For hundreds of choices. Django's own renders two templates for each, which was most of a page's time."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        choices = ((key, flatatt({"selected": key == value}), label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', choices)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class DurationInput(forms.MultiWidget):
    def __init__(self, usual_unit: int) -> None:
        amount = forms.NumberInput({"aria-label": _("How many"), "min": 0, "step": "any", "class": "amount"})
        super().__init__({"amount": amount, "unit": forms.Select({"aria-label": _("Unit")}, UNITS)})
        self.usual_unit = usual_unit

    def decompress(self, value: int | None) -> list[int | None]:
        if not value:
            return [None, self.usual_unit]
        unit = max(unit for unit, _name in UNITS if value % unit == 0)
        return [value // unit, unit]


class DurationField(forms.MultiValueField):
    """A number and a unit, cleaned to whole seconds."""

    def __init__(self, least: int, most: int, *, usual_unit: int = 3_600, **kwargs: Any) -> None:
        parts = [forms.FloatField(required=False), forms.TypedChoiceField(choices=UNITS, coerce=int, required=False)]
        super().__init__(parts, require_all_fields=False, widget=DurationInput(usual_unit), **kwargs)
        self.least, self.most = least, most

    def compress(self, data_list: list[Any]) -> int | None:
        amount, unit = data_list or (None, None)
        if amount is None:
            if self.required:
                raise forms.ValidationError(self.error_messages["required"])
            return None
        if not unit or not self.least <= amount * unit <= self.most:
            bounds = {"least": duration(self.least), "most": duration(self.most)}
            raise forms.ValidationError(gettext("Give a time from %(least)s to %(most)s.") % bounds)
        return round(float(amount * unit))


class WallTimeField(forms.Field):
    """A local date and time with no zone. The form knows the zone, and adds it with `moment_at`."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            wall = parse_datetime(value.strip())
        except ValueError:
            wall = None
        if wall is None or wall.tzinfo:
            raise forms.ValidationError(gettext("Give a date and a time, such as 2030-03-14 19:00."))
        if not plans.EARLIEST.year <= wall.year < plans.LATEST.year:
            raise forms.ValidationError(gettext("A date must lie between the years 2000 and 2999."))
        return wall


def setting_field(setting: Setting) -> forms.Field:
    """The form field for one of a tournament's settings."""
    column = setting.field
    common: dict[str, Any] = {"label": setting.label, "help_text": setting.help_text, "required": not column.blank}
    if column.choices:
        never = [("", _("never"))] if setting.is_optional else []
        return forms.TypedChoiceField(choices=[*never, *column.flatchoices], empty_value=None, **common)
    if isinstance(column, models.ForeignKey):  # the form fills in the choices
        return forms.TypedChoiceField(empty_value=None, **common)
    if isinstance(column, models.BooleanField):
        return forms.BooleanField(label=setting.label, help_text=setting.help_text, required=False)
    if isinstance(column, models.DateTimeField):
        return WallTimeField(**common)
    least, most = setting.bounds or (0, column.max_length or 0)
    if setting.is_duration:
        return DurationField(least, most, usual_unit=60, **common)
    if isinstance(column, models.IntegerField):
        return forms.IntegerField(min_value=least, max_value=most, **common)
    if isinstance(column, models.TextField):
        return LongText(max_length=most, widget=forms.Textarea({"rows": 2}), **common)
    return forms.CharField(max_length=most, **common)


def wall_time(moment: datetime, zone: str) -> datetime:
    return moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None, second=0, microsecond=0)


def moment_at(wall: datetime, zone: str) -> datetime:
    """A time that the clocks show twice is its first occurrence."""
    moment = wall.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    if moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None) != wall:
        detail = gettext("The clocks in %(zone)s skip that time when they go forward. Choose another.")
        raise forms.ValidationError(detail % {"zone": zone})
    return moment
