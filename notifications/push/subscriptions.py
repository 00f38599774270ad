"""The browsers that take push messages, and the key by which they know the site."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import datetime

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from notifications.models import PushKey, Subscription

MOST_BROWSERS = 10

# Stricter than a URL parser, so that no two parsers could disagree on the host.
_ENDPOINT = re.compile(r"https://([a-z0-9.-]{1,200}(?::[0-9]{1,5})?)/[A-Za-z0-9._~:/?=&%+-]{0,1750}")


def is_known_service(endpoint: str) -> bool:
    if not (found := _ENDPOINT.fullmatch(endpoint)):
        return False
    host = found[1].removesuffix(":443")
    return any(host.endswith(known[1:]) if known.startswith("*.") else host == known for known in settings.PUSH_HOSTS)


@transaction.atomic
def subscribe(user: User, endpoint: str, p256dh: str, auth: str, now: datetime) -> Subscription:
    """A browser serves one user, the latest to subscribe there. A user's oldest browsers make way for new ones."""
    if not is_known_service(endpoint):
        raise Refusal(422, "unknown_push_service", _("This site does not send to your browser’s push service."))
    if not _are_keys(p256dh, auth):
        raise Refusal(422, "invalid_push_keys", _("Your browser gave keys for push that cannot be read."))
    details = {"user": user, "p256dh": p256dh, "auth": auth, "created_at": now}
    subscription, _created = Subscription.objects.update_or_create(endpoint=endpoint, defaults=details)
    newest_first = Subscription.objects.filter(user=user).order_by("-created_at", "-pk").values_list("pk", flat=True)
    Subscription.objects.filter(pk__in=list(newest_first[MOST_BROWSERS:])).delete()
    return subscription


def unsubscribe(user_id: int, endpoint: str) -> None:
    if endpoint.isprintable():
        Subscription.objects.filter(user_id=user_id, endpoint=endpoint).delete()


def unsubscribe_everywhere(user_id: int) -> None:
    Subscription.objects.filter(user_id=user_id).delete()


def private_key() -> ec.EllipticCurvePrivateKey:
    """Made by whichever process first needs it."""
    stored, _created = PushKey.objects.get_or_create(pk=1, defaults={"pem": _new_pem})
    key = serialization.load_pem_private_key(stored.pem.encode(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    return key


def public_key() -> str:
    """As a browser's `applicationServerKey`."""
    as_point = serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
    return urlsafe_b64encode(private_key().public_key().public_bytes(*as_point)).rstrip(b"=").decode()


def _new_pem() -> str:
    as_pem = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(*as_pem).decode()


def _are_keys(p256dh: str, auth: str) -> bool:
    if not (re.fullmatch(r"[\w-]{87}=?", p256dh, re.ASCII) and re.fullmatch(r"[\w-]{22}(==)?", auth, re.ASCII)):
        return False
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_b64decode(p256dh + "=="))
    except ValueError:
        return False
    return True
