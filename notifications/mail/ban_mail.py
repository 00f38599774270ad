"""The mail that tells a player why they, or a bot of theirs, were banned."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import Ban, User
from foundation import this_site
from notifications.delivery.recipients import verified_addresses
from notifications.mail.letters import OutboxBackend
from notifications.models import Preferences


def queue(banned: User) -> None:
    """It goes to the confirmed address, if there is one, in its reader's language and time zone."""
    reader = banned.owner or banned
    address = verified_addresses([reader.pk]).get(reader.pk)
    if address is None:
        return
    with translation.override(_language_of(reader)), timezone.override(reader.time_zone or None):
        subject = _("The account %(name)s is banned") % {"name": banned.username}
        context = {"subject": subject, "ban": Ban.objects.shutting_out(banned), "site_url": settings.SITE_URL}
        text = render_to_string("notifications/ban_mail.txt", context)
    site_name = this_site.name()
    mail = EmailMessage(f"[{site_name}] {subject}", text, this_site.mail_sender(site_name), [address])
    OutboxBackend().send_messages([mail])


def _language_of(reader: User) -> str:
    of_browser = Preferences.objects.filter(pk=reader.pk).values_list("browser_language", flat=True).first()
    return reader.language or of_browser or settings.LANGUAGE_CODE
