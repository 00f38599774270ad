"""Notices as Web Push messages."""

import re
from datetime import datetime, timedelta
from email.utils import parseaddr
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import requests
from django.conf import settings
from django.utils.text import Truncator

from notifications.categories import Channel
from notifications.delivery import sending
from notifications.delivery.http import SessionWithoutRedirects, retry_after
from notifications.delivery.messages import Message, TryLater, Undeliverable
from notifications.models import Subscription
from notifications.push import subscriptions

TIMEOUT = 5
LONGEST_WAIT = timedelta(days=1)  # at the push service, for a device that is off
LINES_SHOWN = 3
LONGEST_BODY = 2400  # bytes; a whole message may have 4096
GONE = (404, 410)
THROTTLED = (406, 429)  # Windows' service says 406
UNREACHABLE = 503
PUBLIC_DOMAIN = re.compile(r"[\w.-]+\.[a-z][\w-]*", re.ASCII)
PRIVATE_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa", ".invalid", ".test")
NO_CONTACT = "mailto:slowplay@example.org"


class _Answer(NamedTuple):
    status: int
    wait: timedelta = timedelta()

    @property
    def may_change(self) -> bool:
        return self.status in THROTTLED or self.status >= 500


def send_due(now: datetime) -> bool:
    with SessionWithoutRedirects() as session:
        return sending.deliver(Channel.PUSH, _Sender(session).send, now)


def payload(message: Message, now: datetime) -> bytes:
    body = "\n".join(Truncator(" ".join(line.text.split())).chars(200) for line in message.lines[:LINES_SHOWN])
    shown = {
        "title": message.title,
        "body": body.encode()[:LONGEST_BODY].decode(errors="ignore"),
        "path": message.lines[0].path,
        "tag": message.lines[0].category.value,
        "silent": message.reader.rest.quiet_ends(now) > now,
    }
    return msgspec.json.encode(shown)


def vapid_subject() -> str:
    """How a push service can contact the site. Apple refuses every message if this is not at a public domain."""
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    if _is_public(sender.rpartition("@")[2]):
        return f"mailto:{sender}"
    host = urlsplit(settings.SITE_URL).hostname or ""
    return f"https://{host}" if _is_public(host) else NO_CONTACT


def _is_public(domain: str) -> bool:
    domain = domain.lower()
    return bool(PUBLIC_DOMAIN.fullmatch(domain)) and not domain.endswith(PRIVATE_ENDINGS)


class _Sender:
    """Sends one batch. A service that does not answer is not waited for again in that batch."""

    def __init__(self, session: SessionWithoutRedirects) -> None:
        self.session = session
        self.silent_hosts: set[str] = set()

    def send(self, message: Message, now: datetime) -> None:
        """Done once any of the reader's browsers is reached, so that none gets it twice."""
        answers = []
        for subscription in message.reader.subscriptions:
            if subscriptions.is_known_service(subscription.endpoint):
                answers.append(self._send_to(subscription, message, now))
        if not answers:
            raise Undeliverable("the push service is not a known one")
        if any(200 <= answer.status < 300 for answer in answers):
            return
        cause = f"the push services answered {sorted(answer.status for answer in answers)}"
        if waits := [answer.wait for answer in answers if answer.may_change]:
            raise TryLater(cause, wait=min(waits))
        raise Undeliverable(cause)

    def _send_to(self, subscription: Subscription, message: Message, now: datetime) -> _Answer:
        if subscription.retry_at and subscription.retry_at > now:
            return _Answer(429, subscription.retry_at - now)
        host = urlsplit(subscription.endpoint).netloc
        if host in self.silent_hosts:
            return _Answer(UNREACHABLE)
        try:
            response = self._post(subscription, message, now)
        except requests.RequestException:
            self.silent_hosts.add(host)
            return _Answer(UNREACHABLE)
        answer = _Answer(response.status_code, retry_after(response, now))
        stored = Subscription.objects.filter(pk=subscription.pk)
        if answer.status in GONE:
            stored.delete()
        elif answer.may_change and answer.wait:
            stored.update(retry_at=now + answer.wait)
        return answer

    def _post(self, subscription: Subscription, message: Message, now: datetime) -> requests.Response:
        # Imported late: it brings aiohttp along, which would slow the start of every process.
        from py_vapid import Vapid
        from pywebpush import WebPushException, webpush

        useful_until = max(line.deadline or now + LONGEST_WAIT for line in message.lines)
        is_urgent = any(line.is_urgent for line in message.lines)
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        response: requests.Response
        try:
            response = webpush(
                {"endpoint": subscription.endpoint, "keys": keys},
                payload(message, now),
                vapid_private_key=Vapid(subscriptions.private_key()),
                vapid_claims={"sub": vapid_subject()},
                ttl=int(min(useful_until - now, LONGEST_WAIT).total_seconds()),
                headers={"Urgency": "high" if is_urgent else "normal"},  # only "high" wakes a sleeping Android phone
                timeout=TIMEOUT,
                requests_session=self.session,
            )
        except WebPushException as error:
            response = error.response
        return response
