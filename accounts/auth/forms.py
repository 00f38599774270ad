"""allauth's forms in the site's own words, which its catalogues translate."""

from datetime import time
from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import context
from django import forms
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext as _

from accounts import names
from accounts.auth.adapter import confirmed_address
from accounts.auth.signup_policy import sign_up_is_open, welcomed_address
from accounts.availability.time_zones import zone_of_browser
from accounts.models import User
from foundation.refusals import Refusal

# allauth has no Vietnamese and no hook for this error of its own, so our catalogues carry it.
gettext_noop("You must type the same password each time.")

USUAL_QUIET_HOURS = time(23), time(7)


class SignInForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        _word(self.fields["login"], _("Name or email address"), autocomplete="username", autocapitalize="none")
        _word(self.fields["password"], _("Password"))


class SignUpForm(allauth.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        name_help = _("What other players will see. Any script, up to 30 characters, no spaces.")
        mail_help = _("To tell you when it is your turn, and to reset your password. Other players never see it.")
        _word(self.fields["username"], _("Name"), name_help, autocapitalize="none")
        self.fields["username"].widget.attrs["maxlength"] = names.MAX_LENGTH  # the column is longer, for guests
        _word(self.fields["email"], _("Email address (optional)"), mail_help)
        _word(self.fields["password1"], _("Password"), _password_rules())
        if address := welcomed_address(context.request):
            self.initial["email"] = address
            self.fields["email"].disabled = not sign_up_is_open()
        self.fields["quiet_hours"] = _quiet_hours_field()

    def clean_email(self) -> str:
        address: str = super().clean_email()
        if address and EmailAddress.objects.is_verified(address):
            raise ValidationError(_("This address already has an account."), code="email_taken")
        return address

    @property
    def has_known_address(self) -> bool:
        return bool(self.has_error("email", "email_taken"))

    def save(self, request: HttpRequest) -> User:
        try:
            with transaction.atomic():
                user: User = super().save(request)
        except IntegrityError:  # since the form was checked, most likely by a double click
            detail = _("This name has just been taken. If that was you, sign in.")
            raise Refusal(409, "name_taken", detail) from None
        return user

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.time_zone, user.language = zone_of_browser(request), get_language()
        if self.cleaned_data["quiet_hours"]:
            user.quiet_from, user.quiet_until = USUAL_QUIET_HOURS
        user.save(update_fields=["time_zone", "language", "quiet_from", "quiet_until"])


class _Reworded(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        words = {
            "email": (_("Email address"), ""),
            "oldpassword": (_("Your password"), ""),
            "password1": (_("New password"), _password_rules()),
            "password2": (_("The new password again"), ""),
        }
        for name, field in self.fields.items():
            _word(field, *words[name])


class AddEmailForm(_Reworded, allauth.AddEmailForm):
    def clean_email(self) -> str:
        address: str = super().clean_email()
        if EmailAddress.objects.is_verified(address):
            raise ValidationError(_("Another account has already confirmed this address."), code="email_taken")
        return address

    def save(self, request: HttpRequest) -> EmailAddress:
        added = super().save(request)
        get_adapter().send_notification_mail("account/email/email_change_asked", self.user, {"to_email": added.email})
        return added


class AskForResetForm(_Reworded, allauth.ResetPasswordForm):
    users: list[User]

    def clean_email(self) -> str:
        """An unconfirmed address may be a typo or a thief's, so it counts only if the account has no other."""
        address: str = super().clean_email()
        self.users = [user for user in self.users if confirmed_address(user) in (None, address.lower())]
        return address


class ResetPasswordForm(_Reworded, allauth.ResetPasswordKeyForm):
    pass


class ChangePasswordForm(_Reworded, allauth.ChangePasswordForm):
    pass


class SetPasswordForm(_Reworded, allauth.SetPasswordForm):
    pass


def _quiet_hours_field() -> forms.BooleanField:
    explanation = _(
        "While you sleep, notices wait and turn clocks of an hour or more stop, unless an event bars that. "
        "You can change the hours and your time zone in your settings."
    )
    return forms.BooleanField(label=_("Set quiet hours from 23:00 to 07:00"), help_text=explanation, required=False)


def _password_rules() -> str:
    return _("At least 8 characters. Not only digits, not a common password, and not like your name.")


def _word(field: Any, label: str, help_text: str = "", **attributes: str) -> None:
    field.label, field.help_text = label, help_text
    field.widget.attrs.pop("placeholder", None)
    field.widget.attrs.update(attributes)
