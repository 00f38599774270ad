"""Notices as mail."""

from datetime import datetime
from email.utils import make_msgid
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.urls import reverse

from foundation import this_site
from notifications.categories import Channel
from notifications.delivery import sending
from notifications.delivery.messages import Message
from notifications.mail import unsubscribing
from notifications.mail.transport import mail_server


def send_due(now: datetime) -> bool:
    with mail_server() as post:
        return sending.deliver(Channel.MAIL, lambda message, _now: post(compose(message)), now)


def compose(message: Message) -> EmailMultiAlternatives:
    token = unsubscribing.token_for(message.reader)
    unsubscribe_url = settings.SITE_URL + reverse("notifications:unsubscribe", args=[token])
    site_name = this_site.name()
    context = {
        "message": message,
        "site_name": site_name,
        "site": urlsplit(settings.SITE_URL).netloc,
        "unsubscribe_url": unsubscribe_url,
        "choices_url": settings.SITE_URL + reverse("notifications:choices"),
    }
    headers = {
        "Message-ID": make_msgid(domain=urlsplit(settings.SITE_URL).hostname),
        "Auto-Submitted": "auto-generated",
        "List-Unsubscribe": f"<{unsubscribe_url}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    text = render_to_string("notifications/mail.txt", context)
    subject, sender = f"[{site_name}] {message.title}", this_site.mail_sender(site_name)
    mail = EmailMultiAlternatives(subject, text, sender, [message.reader.address], headers=headers)
    mail.attach_alternative(render_to_string("notifications/mail.html", context), "text/html")
    return mail
