"""The name and the welcome that staff have given this site. Read only when a page or a mail is written."""

from email.headerregistry import Address
from email.utils import parseaddr

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from foundation.models import DEFAULT_SITE_NAME, SiteIdentity

_last_read = {"name": DEFAULT_SITE_NAME}


def identity() -> SiteIdentity:
    found = SiteIdentity.objects.filter(pk=1).first() or SiteIdentity()
    _last_read["name"] = found.name
    return found


def name() -> str:
    return identity().name


def without_database() -> dict[str, SiteIdentity]:
    """The context for an error page, with the name that this process last read."""
    return {"this_site": SiteIdentity(name=_last_read["name"])}


def context_processor(request: HttpRequest) -> dict[str, object]:
    return {"this_site": SimpleLazyObject(identity)}


def mail_sender(site_name: str) -> str:
    """Mail comes from the site's name, unless SLOWPLAY_MAIL_FROM gives another."""
    sender_name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    if sender_name != DEFAULT_SITE_NAME:
        return str(settings.DEFAULT_FROM_EMAIL)
    mailbox, _at, domain = address.rpartition("@")
    return str(Address(site_name, mailbox, domain))
