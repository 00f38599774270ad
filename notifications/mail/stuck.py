"""Mail that the mail server has not taken, for staff to look into."""

from collections import Counter
from datetime import datetime

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from foundation import this_site
from foundation.jobs.hints import hint
from notifications.categories import Channel
from notifications.mail.transport import mail_server
from notifications.models import Delivery, Letter

MOST_PROBLEMS_SHOWN = 20


def notices() -> QuerySet[Delivery]:
    return Delivery.objects.filter(channel=Channel.MAIL, failures__gt=0)


def letters() -> QuerySet[Letter]:
    return Letter.objects.filter(failures__gt=0)


def problems() -> list[tuple[str, int]]:
    """Each cause, with the number of notices and letters that wait because of it. The commonest is first."""
    counts: Counter[str] = Counter()
    for rows in notices(), letters():
        counts.update(dict(rows.values_list("problem").annotate(count=Count("pk"))))
    return counts.most_common(MOST_PROBLEMS_SHOWN)


def try_again(now: datetime) -> None:
    notices().update(send_at=now)
    letters().update(send_at=now)
    hint("notifications.send_mail")
    hint("notifications.send_letters")


def send_test_mail(address: str) -> None:
    """Straight to the server and not through the outbox, so that the caller gets its answer. Raises `NotSent`."""
    text = _("This is a test from %(site)s. Its email works.") % {"site": settings.SITE_URL}
    subject = _("Test email")
    site_name = this_site.name()
    with mail_server() as post:
        post(EmailMessage(f"[{site_name}] {subject}", text, this_site.mail_sender(site_name), [address]))
