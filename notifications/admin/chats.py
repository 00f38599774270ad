"""Chat channels: connecting one, its test button and its delivery log."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from notifications.categories import ChatService
from notifications.chat import sending
from notifications.chat.forms import SECRETS, ChatForm
from notifications.chat.news import Kind
from notifications.chat.queue import ChatQueue
from notifications.models import Chat, ChatMessage

LOG_PAGE = "admin:notifications_chat_log"
MESSAGES_SHOWN = 100
UNATTENDED_AFTER = timedelta(minutes=1)
REFRESH_SECONDS = 3


@admin.register(Chat)
class ChatAdmin(admin.ModelAdmin):
    form = ChatForm
    fields = ["name", "service", "new_address", "new_token", "organiser", "language", "is_on"]
    list_display = ["name", "service", "events", "state"]
    list_select_related = ["organiser"]
    ordering = ["name"]
    actions = None
    change_form_template = "notifications/chat_form.html"

    def get_urls(self) -> list[URLPattern]:
        log = path("<int:chat_id>/log/", self.admin_site.admin_view(self.log_view), name="notifications_chat_log")
        return [log, *super().get_urls()]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A filter could guess an address, letter by letter."""
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Chat | None = None) -> list[str]:
        return ["service"] if obj else []

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        chat = context["original"]
        services = [ChatService(chat.service)] if chat else list(ChatService)
        context["guides"] = [(service.label, SECRETS[service]) for service in services]
        context |= {"show_save_and_add_another": False, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Chat, form: ChatForm, change: bool) -> None:
        now = timezone.now()
        if change:
            ChatQueue(obj, now).lock()  # before the row, as the worker takes them
        else:
            obj.created_at = now
        obj.save()
        sending.resume(obj, now)

    def delete_model(self, request: HttpRequest, obj: Chat) -> None:
        ChatQueue(obj, timezone.now()).lock()
        obj.delete()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the long list of its log's rows."""
        return [str(chat) for chat in objs], {}, set(), []

    def response_add(self, request: HttpRequest, obj: Chat, post_url_continue: str | None = None) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: Chat) -> HttpResponse:
        self.message_user(request, _("The channel is saved. Send a test to see that it works."))
        return redirect(LOG_PAGE, obj.pk)

    def log_view(self, request: HttpRequest, chat_id: int) -> HttpResponse:
        chat, now = get_object_or_404(Chat, pk=chat_id), timezone.now()
        if request.method == "POST":
            sending.send_test(chat, now)
            return redirect(request.path)
        waiting = ChatQueue(chat, now).rows()
        is_unattended = chat.wake_at is not None and chat.wake_at < now - UNATTENDED_AFTER
        is_held_up = is_unattended or waiting.filter(failures__gt=0).exists()
        is_testing = sending.is_testing(chat, now) and not is_held_up
        context = {
            **self.admin_site.each_context(request),
            "title": chat.name,
            "chat": chat,
            "events": self.events(chat),
            "waiting": waiting.count(),
            "is_unattended": is_unattended,
            "is_testing": is_testing,
            "log": _log_rows(chat.log.order_by("-tried_at")[:MESSAGES_SHOWN]),
        }
        response = render(request, "notifications/chat_log.html", context)
        if is_testing:
            response["Refresh"] = REFRESH_SECONDS
        return response

    @admin.display(description=gettext_lazy("Events"))
    def events(self, chat: Chat) -> str:
        return chat.organiser.username if chat.organiser else _("The whole site")

    @admin.display(description=gettext_lazy("Delivery log"))
    def state(self, chat: Chat) -> str:
        last = chat.log.order_by("tried_at").last()
        if not chat.is_on:
            words = _("Turned off")
        elif chat.refusal:
            words = _("Stopped")
        elif last is None:
            words = _("Nothing sent yet")
        else:
            words = _("Not delivered") if last.problem else _("Delivered")
        return format_html('<a href="{}">{}</a>', reverse(LOG_PAGE, args=[chat.pk]), words)


def _log_rows(log: QuerySet[ChatMessage]) -> list[tuple[ChatMessage, list[tuple[str, str]]]]:
    rows = []
    for message in log:
        contents = [(str(Kind(kind).label), title) for kind, title in message.contents]
        rows.append((message, contents))
    return rows
