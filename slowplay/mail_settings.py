"""Django's mail settings, from SLOWPLAY_SMTP_URL and SLOWPLAY_MAIL_FROM."""

import os
import re
from email.utils import parseaddr
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from foundation.text.addresses import has_ascii_mailbox

PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class MailServer(NamedTuple):
    host: str = ""  # none: the console
    port: int = 25
    user: str = ""
    password: str = ""
    starttls: bool = False
    tls: bool = False


def server() -> MailServer:
    if not (url := os.environ.get("SLOWPLAY_SMTP_URL", "").strip()):
        return MailServer()
    try:
        parts = urlsplit(url)
        port = parts.port or PORTS[parts.scheme]
        if parts.scheme not in PORTS or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError
    except (KeyError, ValueError):
        raise ImproperlyConfigured(
            "SLOWPLAY_SMTP_URL must look like smtp://user:password@host:587, or begin with smtps:// or "
            "smtp+starttls://. Write / ? # and % in a password as %2F %3F %23 and %25."
        ) from None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    tls = parts.scheme == "smtps"
    # A password never travels in the clear.
    starttls = not tls and (parts.scheme == "smtp+starttls" or bool(password))
    return MailServer(parts.hostname, port, user, password, starttls, tls)


def sender(site_url: str) -> str:
    host = urlsplit(site_url).hostname or ""
    domain = host if re.fullmatch(r"[\w.-]+\.[a-z][\w-]*", host) else "localhost"
    chosen = os.environ.get("SLOWPLAY_MAIL_FROM", "").strip() or f"Slowplay <slowplay@{domain}>"
    if not chosen.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(chosen)[1]):
        raise ImproperlyConfigured(f"SLOWPLAY_MAIL_FROM must look like Club <play@example.org>; it is {chosen!r}.")
    if not has_ascii_mailbox(chosen):
        raise ImproperlyConfigured(f"SLOWPLAY_MAIL_FROM may have only ASCII letters before the @; it is {chosen!r}.")
    return chosen
