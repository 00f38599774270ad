"""Whether anyone may sign up, and how a new site gets its first administrator."""

import secrets

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.auth.tokens import digest_of
from accounts.models import Admission, User
from accounts.players import UNUSABLE_PASSWORD
from foundation.refusals import Refusal


def sign_up_is_open() -> bool:
    return not Admission.objects.filter(sign_up_open=False).exists()


def welcome(request: HttpRequest, address: str) -> None:
    """Note that this visitor followed a link that was mailed to the address, so it needs no confirming."""
    get_adapter().stash_verified_email(request, address)


def welcomed_address(request: HttpRequest) -> str:
    """The address that `welcome` noted. Empty once an account has it, so an invitation makes one account."""
    address: str = request.session.get("account_verified_email") or ""
    return "" if address and EmailAddress.objects.is_verified(address) else address


def may_sign_up(request: HttpRequest) -> bool:
    return sign_up_is_open() or bool(welcomed_address(request))


def first_admin_link() -> str | None:
    """A new link that cancels any earlier one; None once an administrator can sign in."""
    if _has_administrator():
        return None
    key = secrets.token_urlsafe(32)
    Admission.objects.update_or_create(pk=1, defaults={"first_admin_digest": digest_of(key)})
    return settings.SITE_URL + reverse("accounts:first_admin", args=[key])


def check_first_admin_key(key: str) -> None:
    if not _opened_by(key).exists() or _has_administrator():
        raise _spent()


def appoint_first_admin(user: User, key: str) -> None:
    """Call it in the transaction that makes the account: of two who use the link at once, one is refused."""
    if not _opened_by(key).update(first_admin_digest=""):
        raise _spent()
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"])


def _has_administrator() -> bool:
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    return administrators.exclude(password__startswith=UNUSABLE_PASSWORD).exists()


def _opened_by(key: str) -> QuerySet[Admission]:
    return Admission.objects.filter(first_admin_digest=digest_of(key))


def _spent() -> Refusal:
    return Refusal(404, "link_spent", _("This link has been used, or the site has printed a newer one since."))
