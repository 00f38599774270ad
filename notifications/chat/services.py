"""How each chat service wants a message. A name reaches all of them as plain text, which mentions nobody."""

import hashlib
import hmac
import html
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import UUID

import msgspec
from django.conf import settings

from foundation.text.controls import without_controls
from notifications.categories import ChatService
from notifications.chat.news import News
from notifications.models import Chat

KEY_PREFIX = "whsec_"
DISCORD_SUPPRESS_EMBEDS = 1 << 2
DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]]")
# Even in plain text, chat apps turn these into mentions, tags, commands, emoji and links.
LIVE_SIGNS = re.compile(r"[@#]|\.(?=\w)|[:/](?=[^\s\d])")
ZERO_WIDTH_SPACE = "\u200b"


@dataclass(frozen=True)
class Message:
    id: UUID  # the same at every try
    chat: Chat
    news: list[News]
    now: datetime

    @property
    def shows_preview(self) -> bool:
        """A preview for each of several links would bury the text."""
        return len(self.news) == 1


@dataclass(frozen=True, repr=False)
class Request:
    url: str
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Service:
    request_for: Callable[[Message], Request]
    longest_text: int  # in UTF-16 units, which is the strictest way that any of them counts
    escape: Callable[[str], str] = str

    def text_of(self, news: list[News]) -> str:
        return "\n\n".join(f"{self.escape(_inert(one.text))}\n{one.url}" for one in news)

    def fits(self, news: list[News]) -> bool:
        return len(self.text_of(news).encode("utf-16-le")) // 2 <= self.longest_text


def signature(key: str, message_id: str, timestamp: str, body: bytes) -> str:
    """As the Standard Webhooks specification has it."""
    signed = f"{message_id}.{timestamp}.".encode() + body
    digest = hmac.digest(b64decode(key.removeprefix(KEY_PREFIX)), signed, hashlib.sha256)
    return f"v1,{b64encode(digest).decode()}"


def _one_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def _inert(text: str) -> str:
    return LIVE_SIGNS.sub(rf"\g<0>{ZERO_WIDTH_SPACE}", _one_line(text))


def _escape_for_discord(text: str) -> str:
    return DISCORD_MARKUP.sub(r"\\\g<0>", text)


def _escape_for_slack(text: str) -> str:
    return html.escape(text, quote=False)


def _text(message: Message) -> str:
    return SERVICES[message.chat.service].text_of(message.news)


def _to_service(message: Message, path: str, body: dict[str, Any], headers: dict[str, str] | None = None) -> Request:
    return Request(settings.CHAT_SERVERS[message.chat.service] + path, msgspec.json.encode(body), headers or {})


def _discord(message: Message) -> Request:
    address = urlsplit(message.chat.address)
    query = dict(parse_qsl(address.query), wait="true")  # without it, a message that is not saved gives no error
    body = {
        "content": _text(message),
        "allowed_mentions": {"parse": []},
        "flags": 0 if message.shows_preview else DISCORD_SUPPRESS_EMBEDS,
    }
    return _to_service(message, f"{address.path}?{urlencode(query)}", body)


def _slack(message: Message) -> Request:
    body = {"text": _text(message), "mrkdwn": False, "unfurl_links": message.shows_preview}
    return _to_service(message, urlsplit(message.chat.address).path, body)


def _telegram(message: Message) -> Request:
    body = {
        "chat_id": message.chat.address,
        "text": _text(message),
        "link_preview_options": {"is_disabled": not message.shows_preview},
    }
    return _to_service(message, f"/bot{message.chat.token}/sendMessage", body)


def _line(message: Message) -> Request:
    body = {"to": message.chat.address, "messages": [{"type": "text", "text": _text(message)}]}
    headers = {"Authorization": f"Bearer {message.chat.token}", "X-Line-Retry-Key": str(message.id)}
    return _to_service(message, "/v2/bot/message/push", body, headers)


def _signed_json(message: Message) -> Request:
    items = []
    for news in message.news:
        items.append({"type": news.kind.value, "title": news.title, "text": _one_line(news.text), "url": news.url})
    body = msgspec.json.encode({"site": settings.SITE_URL, "language": message.chat.language, "news": items})
    message_id, timestamp = str(message.id), str(int(message.now.timestamp()))
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(message.chat.token, message_id, timestamp, body),
    }
    return Request(message.chat.address, body, headers)


SERVICES: dict[str, Service] = {
    ChatService.DISCORD: Service(_discord, 2000, _escape_for_discord),
    ChatService.SLACK: Service(_slack, 4000, _escape_for_slack),
    ChatService.TELEGRAM: Service(_telegram, 4096),
    ChatService.LINE: Service(_line, 5000),
    ChatService.JSON: Service(_signed_json, 5000),
}
