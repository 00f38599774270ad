"""The page on which staff announce something to all members, or take it back."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext as _

from foundation.admin import ReadOnly
from foundation.text.fields import LongText
from notifications import announcements
from notifications.models import Announcement


class AnnouncementForm(forms.ModelForm):
    class Meta:
        model = Announcement
        fields = ["text"]
        field_classes = {"text": LongText}
        widgets = {"text": forms.Textarea({"rows": 6, "class": "vLargeTextField"})}


@admin.register(Announcement)
class AnnouncementAdmin(ReadOnly, admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.changelist_view)
        return [path("", view, name="notifications_announcement_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        now = timezone.now()
        if "take_back" in request.POST:
            for announcement in announcements.current(now):
                if request.POST["take_back"] == str(announcement.pk):
                    announcements.take_back(announcement)
            messages.success(request, _("The announcement is taken back. Messages that have left cannot be recalled."))
            return redirect(request.path)
        form = AnnouncementForm(request.POST or None)
        if form.is_valid():
            announcements.announce(form.cleaned_data["text"], now)
            messages.success(request, _("The announcement is on its way."))
            return redirect(request.path)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Announce to all members"),
            "form": form,
            "members": announcements.members().count(),
            "announcements": announcements.current(now),
        }
        return render(request, "notifications/announce.html", context)
