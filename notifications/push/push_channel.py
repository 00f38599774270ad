"""Notices as Web Push messages."""

from datetime import datetime, timedelta
from email.utils import parseaddr
from functools import partial
from typing import Any

import msgspec
import requests
from django.conf import settings
from django.utils.text import Truncator

from notifications.categories import Channel
from notifications.delivery import sending
from notifications.delivery.messages import Message, TryLater, Undeliverable
from notifications.models import Subscription
from notifications.push import subscriptions

TIMEOUT = 5
LONGEST_WAIT = timedelta(days=1)  # at the push service, for a device that is off
LINES_SHOWN = 3
LONGEST_BODY = 2400  # bytes; a whole message may have 4096
GONE = (404, 410)
UNREACHABLE = 503


class _Session(requests.Session):
    def get_redirect_target(self, resp: Any) -> None:
        """A redirect could lead anywhere, so none is followed."""


def send_due(now: datetime) -> bool:
    with _Session() as session:
        return sending.deliver(Channel.PUSH, partial(_send, session, set()), now)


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


def _send(session: _Session, silent_hosts: set[str], message: Message, now: datetime) -> None:
    """Done once any of the reader's browsers is reached, so that none hears it twice."""
    useful_until = max(line.deadline or now + LONGEST_WAIT for line in message.lines)
    ttl = int(min(useful_until - now, LONGEST_WAIT).total_seconds())
    answers = {
        subscription.pk: _post(session, silent_hosts, subscription, payload(message, now), ttl)
        for subscription in message.reader.subscriptions
        if subscriptions.is_known_service(subscription.endpoint)
    }
    Subscription.objects.filter(pk__in=[pk for pk, status in answers.items() if status in GONE]).delete()
    statuses = sorted(answers.values())
    if any(200 <= status < 300 for status in statuses):
        return
    failure = TryLater if any(status == 429 or status >= 500 for status in statuses) else Undeliverable
    raise failure(f"the push services answered {statuses}" if statuses else "the push service is not a known one")


def _post(session: _Session, silent_hosts: set[str], subscription: Subscription, data: bytes, ttl: int) -> int:
    """The service's status. One that does not answer is not waited for again in this batch."""
    # Imported late: it brings aiohttp along, which would slow the start of every process.
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    host = subscription.endpoint.split("/")[2]
    if host in silent_hosts:
        return UNREACHABLE
    try:
        response = webpush(
            {"endpoint": subscription.endpoint, "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth}},
            data,
            vapid_private_key=Vapid(subscriptions.private_key()),
            vapid_claims={"sub": f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"},
            ttl=ttl,
            timeout=TIMEOUT,
            requests_session=session,
        )
    except WebPushException as error:
        response = error.response
    except requests.RequestException:
        silent_hosts.add(host)
        return UNREACHABLE
    return int(response.status_code)
