from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.availability.time_zones import zone_choices
from accounts.models import User

LONGEST_QUIET = timedelta(hours=12)


def _time_field(label: Any) -> forms.TimeField:
    return forms.TimeField(label=label, required=False, widget=forms.TimeInput({"type": "time"}, format="%H:%M"))


class PreferencesForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("The same as my browser")), *settings.LANGUAGES]
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), help_text=_("For deadlines, start times and quiet hours."))
    quiet_from = _time_field(_("From"))
    quiet_until = _time_field(_("Until"))

    def __init__(self, user: User, data: Any = None) -> None:
        zone = user.time_zone or timezone.get_current_timezone_name()
        initial = {name: getattr(user, name) for name in self.base_fields} | {"time_zone": zone}
        super().__init__(data, initial=initial, label_suffix="")
        self.fields["time_zone"].choices = zone_choices(zone)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        begins, ends = self.cleaned_data["quiet_from"], self.cleaned_data["quiet_until"]
        if begins is None and ends is None:
            return
        if begins is None or ends is None or begins == ends:
            raise forms.ValidationError(_("Quiet hours need two different times, or neither."))
        if (datetime.combine(date.min, ends) - datetime.combine(date.min, begins)) % timedelta(days=1) > LONGEST_QUIET:
            raise forms.ValidationError(_("Quiet hours may last at most 12 hours."))


class ClosingForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.user = user
        if not user.has_usable_password():
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
