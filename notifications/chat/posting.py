"""Post one message to a chat service, and read its answer. No error that leaves here holds an address or a token."""

import re
from itertools import islice

import msgspec
import requests

from notifications.categories import ChatService
from notifications.chat.services import SERVICES, Message
from notifications.delivery.http import SessionWithoutRedirects, pause_of, retry_after
from notifications.delivery.messages import TryLater, Undeliverable
from notifications.models import Chat

TIMEOUT = 10  # seconds, to connect and for each read
MAY_PASS = (408, 429)
GONE = 410
SECRET_PART = re.compile(r"[\w+-]{8,}")
HEADERS = {"Content-Type": "application/json", "User-Agent": "Slowplay"}


class TelegramHints(msgspec.Struct):
    retry_after: float = 0
    migrate_to_chat_id: int | None = None


class ErrorBody(msgspec.Struct):
    """What any of the services may say with an error."""

    message: str = ""  # Discord and LINE
    retry_after: float = 0  # Discord
    description: str = ""  # Telegram
    parameters: TelegramHints = msgspec.field(default_factory=TelegramHints)


def post(message: Message) -> None:
    """Raises `TryLater`, or `Undeliverable` if only staff can mend it."""
    request = SERVICES[message.chat.service].request_for(message)
    try:
        with SessionWithoutRedirects() as session:
            headers = HEADERS | request.headers
            with session.post(request.url, request.body, headers=headers, timeout=TIMEOUT, stream=True) as response:
                if not _is_accepted(message.chat, response):
                    raise _failure(message, response)
    except requests.RequestException as error:
        raise TryLater(f"No answer ({type(error).__name__})") from None  # its own text has the address


def _is_accepted(chat: Chat, response: requests.Response) -> bool:
    if chat.service == ChatService.LINE and response.status_code == 409:  # an earlier try with this key got through
        return True
    return 200 <= response.status_code < 300


def _failure(message: Message, response: requests.Response) -> TryLater | Undeliverable:
    chat, status = message.chat, response.status_code
    cause, wait = f"HTTP {status}", retry_after(response, message.now)
    if 300 <= status < 400:
        return Undeliverable(cause, "a redirect, which is never followed")
    if chat.service == ChatService.JSON:  # a club's own server may answer 404 while it is being updated
        return Undeliverable(cause) if status == GONE else TryLater(cause, wait=wait)
    said = _error_body(response)
    answer = _without_secrets(said.message or said.description, chat)
    if new_id := said.parameters.migrate_to_chat_id:  # Telegram gives a group a new id when it becomes a supergroup
        Chat.objects.filter(pk=chat.pk, address=chat.address).update(address=str(new_id))
        return TryLater(cause, answer)
    if status in MAY_PASS or status >= 500:
        return TryLater(cause, answer, max(wait, pause_of(said.retry_after), pause_of(said.parameters.retry_after)))
    return Undeliverable(cause, answer)


def _error_body(response: requests.Response) -> ErrorBody:
    start = b"".join(islice(response.iter_content(500), 8))
    if re.fullmatch(rb"[a-z_]{1,60}", start):  # Slack answers with a bare code
        return ErrorBody(message=start.decode())
    try:
        return msgspec.json.decode(start, type=ErrorBody)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return ErrorBody()


def _without_secrets(answer: str, chat: Chat) -> str:
    for part in SECRET_PART.findall(f"{chat.address} {chat.token}"):
        if not (part.isalpha() and part.islower()):  # a plain word, such as "webhooks"
            answer = answer.replace(part, "…")
    return answer
