"""One page for staff: why mail is not leaving, and a test mail. No letter is shown, since it may hold a reset link."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.pages.viewer import player_of
from foundation import idempotency
from foundation.admin import ReadOnly
from notifications.delivery.messages import NotSent
from notifications.mail import stuck
from notifications.mail.transport import has_mail_server
from notifications.models import Letter

SAME_CLICK = timedelta(minutes=10)


class RecipientForm(forms.Form):
    address = forms.EmailField(label=gettext_lazy("Email address"))


@admin.register(Letter)
class OutgoingMailAdmin(ReadOnly, admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name="notifications_letter_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if "try_again" in request.POST:
            stuck.try_again(timezone.now())
            messages.success(request, _("The waiting mail is being tried again."))
            return redirect(request.path)
        form = RecipientForm(request.POST or None, initial={"address": player_of(request).email})
        if form.is_valid() and has_mail_server():
            _send_test_mail(request, form.cleaned_data["address"])
            return redirect(request.path)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Outgoing mail"),
            "form": form,
            "has_mail_server": has_mail_server(),
            "server": f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}",
            "sender": settings.DEFAULT_FROM_EMAIL,
            "problems": stuck.problems(),
        }
        return render(request, "notifications/outgoing_mail.html", context)


def _send_test_mail(request: HttpRequest, address: str) -> None:
    # The second half of a double click comes while the mail server is still answering the first.
    form_key = idempotency.form_key(request)
    if form_key and not idempotency.claim(idempotency.Key(["test mail", form_key], SAME_CLICK), timezone.now()):
        messages.info(request, _("We had already received this form, so nothing was done twice."))
        return
    try:
        stuck.send_test_mail(address)
    except NotSent as error:
        messages.error(request, _("The test email was not sent: %(cause)s") % {"cause": error.for_staff})
    else:
        messages.success(request, _("The mail server took the test email for %(address)s.") % {"address": address})
