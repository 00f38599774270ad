"""Fits django-allauth to our names, limits and links."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import names
from accounts.auth import ban_terms
from accounts.auth.signup_policy import may_sign_up
from accounts.models import User
from accounts.players import free_name
from foundation import this_site
from foundation.refusals import Refusal
from foundation.text.addresses import has_ascii_mailbox

LONGEST_WAIT = 300  # seconds: the longest window in ACCOUNT_RATE_LIMITS
_UNSAID = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")  # the header shows both
_UNSENT = ("account/email/email_deleted",)  # only an unconfirmed address can be deleted
_SAME_MAIL = {
    "account/email/password_reset": "account/email/password_changed",
    "account/email/password_set": "account/email/password_changed",
}


def confirmed_address(user: User) -> str | None:
    return EmailAddress.objects.filter(user=user, verified=True).values_list("email", flat=True).first()  # type: ignore[no-any-return]


def too_many_attempts() -> Refusal:
    detail = _("There have been too many attempts. Wait five minutes and try again.")
    return Refusal(429, "too_many_attempts", detail, retry_after=LONGEST_WAIT)


class AccountAdapter(DefaultAccountAdapter):
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "duplicate_email": gettext_lazy("This is already your address."),
        "enter_current_password": gettext_lazy("That is not your password."),
        "username_taken": gettext_lazy("This name is taken."),
        "username_password_mismatch": gettext_lazy("That name and password do not match."),
        "email_password_mismatch": gettext_lazy("That email address and password do not match."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return may_sign_up(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return names.checked(username) if shallow else free_name(username)

    def clean_email(self, email: str) -> str:
        if not has_ascii_mailbox(email):
            raise ValidationError(_("This site can send email only to addresses with plain A–Z letters before the @."))
        return email

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        # allauth compares names as the database does, so give it the spelling that is stored.
        if user := User.objects.named(credentials.get("username", "")).first():
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            raise too_many_attempts() from None

    def respond_user_inactive(self, request: HttpRequest, user: User) -> Any:
        ban_terms.remember_sign_in(request, user)
        return super().respond_user_inactive(request, user)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in _UNSAID:
            super().add_message(request, level, message_template, *args, **kwargs)

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """Changing the address needs the password again. An account made by a command has none to ask for."""
        return bool(self.request.user.has_usable_password())

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """A confirmed address cannot be deleted, only replaced, so that it is always told of the change."""
        return not email_address.verified

    def get_from_email(self) -> str:
        return this_site.mail_sender(this_site.name())

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        super().send_mail(template_prefix, email, {**context, "site_name": this_site.name()})

    def send_notification_mail(
        self, template_prefix: str, user: User, context: dict[str, Any] | None = None, email: str | None = None
    ) -> None:
        """Tell the confirmed address, or `email`, which was the confirmed one until now."""
        template_prefix = _SAME_MAIL.get(template_prefix, template_prefix)
        address = email or confirmed_address(user)
        if address and template_prefix not in _UNSENT:
            reset_url = _on_this_site(reverse("account_reset_password"))
            self.send_mail(template_prefix, address, {"user": user, "reset_url": reset_url, **(context or {})})

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _on_this_site(super().get_email_confirmation_url(request, emailconfirmation))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _on_this_site(super().get_reset_password_from_key_url(key))


def _on_this_site(url: str) -> str:
    """A link in a mail must not depend on the Host header of the request that asked for it."""
    return f"{settings.SITE_URL}{urlsplit(url).path}"
