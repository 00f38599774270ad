"""The mail that tells a player why they, or a bot of theirs, were banned."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import Ban, User


def send(banned: User) -> None:
    """It goes to the confirmed address, if there is one, in its reader's language and time zone."""
    reader = banned.owner or banned
    address = EmailAddress.objects.filter(user=reader, verified=True).first()
    ban = Ban.objects.shutting_out(banned)
    if address is None or ban is None:
        return
    with translation.override(reader.language or settings.LANGUAGE_CODE), timezone.override(reader.time_zone or None):
        subject = _("The account %(name)s is banned") % {"name": banned.username}
        context = {"subject": subject, "ban": ban, "site_url": settings.SITE_URL}
        send_mail(subject, render_to_string("accounts/ban_mail.txt", context), None, [address.email])
