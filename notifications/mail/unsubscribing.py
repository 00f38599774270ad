"""The link in every mail. It needs no sign-in, never expires, and can do nothing but stop notices by mail."""

from django.core import signing
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from notifications import preferences
from notifications.categories import Channel
from notifications.delivery.recipients import Reader, digest_of
from notifications.models import UnsubscribedAddress

_SALT = "notifications.unsubscribe"


def token_for(reader: Reader) -> str:
    subject = f"u{reader.user_id}" if reader.user_id else f"a{digest_of(reader.address)}"
    return signing.Signer(salt=_SALT, sep=".").sign(subject)


def subject_of(token: str) -> int | str:
    """A user's id, or the digest of a bare address."""
    try:
        subject = signing.Signer(salt=_SALT, sep=".").unsign(token)
    except signing.BadSignature:
        raise Refusal(404, "not_found", _("This link is incomplete. Copy the whole of it from the email.")) from None
    return int(subject[1:]) if subject.startswith("u") else subject[1:]


def unsubscribe(subject: int | str) -> None:
    if isinstance(subject, str):
        UnsubscribedAddress.objects.get_or_create(digest=subject)
    elif User.objects.filter(pk=subject, is_active=True).exists():
        preferences.choose(subject, {Channel.MAIL: []})
