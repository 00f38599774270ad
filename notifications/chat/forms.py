"""The form for a chat channel. Its address and token can be written, but are never shown again."""

import re
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from notifications.categories import ChatService
from notifications.chat.services import KEY_PREFIX
from notifications.models import Chat

_HOST = r"(?:(?:[a-z0-9][a-z0-9-]{0,62}\.)*[a-z0-9][a-z0-9-]{0,62}|\[[0-9a-f:]+\])"
_THIS_MACHINE = r"(?:localhost|127\.0\.0\.1|\[::1\])"
_OWN_ADDRESS = rf"(?i)(?:https://{_HOST}|http://{_THIS_MACHINE})(?::[0-9]{{1,5}})?(?:[/?][!-~]*)?"
_BASE64_OF_24_TO_66_BYTES = r"(?:[A-Za-z0-9+/]{4}){8,21}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})?"


class Secret(NamedTuple):
    pattern: str
    advice: Any  # where to get it; also the error for anything else


NO_TOKEN = Secret("", _("Leave it empty."))
SECRETS: dict[str, dict[str, Secret]] = {
    ChatService.DISCORD: {
        "address": Secret(
            r"https://(\w+\.)?discord(app)?\.com/api/(v\d+/)?webhooks/\d+/[\w-]+(\?thread_id=\d+)?",
            _("Give the webhook URL from the channel's settings. It begins with https://discord.com/api/webhooks/."),
        ),
        "token": NO_TOKEN,
    },
    ChatService.SLACK: {
        "address": Secret(
            r"https://hooks\.slack\.com/services/\w+/\w+/\w+",
            _("Give your Slack app's incoming webhook URL. It begins with https://hooks.slack.com/services/."),
        ),
        "token": NO_TOKEN,
    },
    ChatService.TELEGRAM: {
        "address": Secret(
            r"-?\d{1,20}|@\w{4,32}",
            _("Give the ID of a chat that your bot is in, such as -1001234567890, or a public channel's @name."),
        ),
        "token": Secret(r"\d+:[\w-]{20,}", _("Give the bot's token from BotFather.")),
    },
    ChatService.LINE: {
        "address": Secret(
            r"[CRU][0-9a-f]{32}",
            _("Give the ID of a group that your Official Account is in: C and 32 letters or digits."),
        ),
        "token": Secret(r"[\w+/=.-]{20,}", _("Give the Messaging API's long-lived channel access token.")),
    },
    ChatService.JSON: {
        "address": Secret(
            _OWN_ADDRESS, _("Give an https:// address with no user name. Only localhost may use http://.")
        ),
        "token": Secret(
            f"(?:{KEY_PREFIX})?{_BASE64_OF_24_TO_66_BYTES}",
            _("Give a signing key in base64, such as “openssl rand -base64 32” prints."),
        ),
    },
}


def _secret_field(label: Any) -> forms.CharField:
    widget = forms.PasswordInput(attrs={"autocomplete": "new-password", "class": "vTextField"})
    help_text = _("What each service needs is listed below.")
    return forms.CharField(label=label, required=False, max_length=2000, widget=widget, help_text=help_text)


class ChatForm(forms.ModelForm):
    new_address = _secret_field(_("Address"))
    new_token = _secret_field(_("Token"))
    organiser = forms.ModelChoiceField(
        User.objects.none(),
        required=False,
        label=_("Events"),
        empty_label=_("The whole site"),
        help_text=_("Choose an organiser to send news of their events only."),
    )

    class Meta:
        model = Chat
        fields = ["name", "service", "organiser", "language", "is_on"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        organisers = Q(is_active=True) & (Q(is_organiser=True) | Q(is_superuser=True))
        offered = User.objects.filter(organisers | Q(pk=self.instance.organiser_id)).order_by("folded_name")
        self.fields["organiser"].queryset = offered  # type: ignore[attr-defined]
        for name in ("address", "token"):
            if getattr(self.instance, name):
                self.fields[f"new_{name}"].help_text = _("It is stored, and never shown. Leave this empty to keep it.")

    def clean(self) -> None:
        service = self.cleaned_data.get("service") or self.instance.service
        for name, secret in SECRETS.get(service, {}).items():
            value = self.cleaned_data.get(f"new_{name}") or getattr(self.instance, name)
            if re.fullmatch(secret.pattern, value, re.ASCII):
                setattr(self.instance, name, value)
            else:
                self.add_error(f"new_{name}", ValidationError(secret.advice))
