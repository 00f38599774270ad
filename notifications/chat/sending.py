"""The job that tells each chat channel its news, and what staff can ask of it."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _

from foundation.jobs import due
from foundation.jobs.hints import hint
from notifications.chat import posting
from notifications.chat.news import REMEMBERED_FOR, Kind, News, unheard_by
from notifications.chat.queue import UNANSWERED, ChatQueue
from notifications.chat.services import SERVICES, Message
from notifications.delivery.messages import NotSent, TryLater
from notifications.delivery.queue import note_failure
from notifications.models import Chat, ChatMemory, ChatMessage

logger = logging.getLogger(__name__)

JOB = "notifications.send_to_chats"
LOOK_EVERY = timedelta(seconds=10)
LOG_KEPT = timedelta(days=30)


def send_due(now: datetime) -> bool:
    return due.work_through(Chat.objects.all(), lambda chat_id: _serve(chat_id, now), now)


@transaction.atomic
def resume(chat: Chat, now: datetime) -> None:
    """Staff have seen to the channel, so try it again at once."""
    queue = ChatQueue(chat, now)
    queue.lock()
    Chat.objects.filter(pk=chat.pk).update(refusal="", wake_at=now, failures=0)
    queue.rows().exclude(problem__in=["", UNANSWERED]).update(send_at=now)
    hint(JOB)


@transaction.atomic
def send_test(chat: Chat, now: datetime) -> None:
    """It goes the way that news goes, so it also shows that a worker is running. A second ask adds nothing."""
    resume(chat, now)
    if not is_testing(chat, now):
        queue = ChatQueue(chat, now)
        queue.add([queue.key_of(_test_news())], now)


def is_testing(chat: Chat, now: datetime) -> bool:
    return ChatQueue(chat, now).rows_of([_test_news()]).exists()


def prune(now: datetime) -> None:
    ChatMessage.objects.filter(tried_at__lt=now - LOG_KEPT).delete()
    ChatMemory.objects.filter(heard_at__lt=now - REMEMBERED_FOR).delete()


def _test_news() -> News:
    return News("test", "", Kind.TEST, "", _("This is a test. News of tournaments will appear here."), "/")


def _serve(chat_id: int, now: datetime) -> None:
    chat = Chat.objects.filter(pk=chat_id, wake_at__lte=now).first()
    if chat is None:
        return
    with translation.override(chat.language):
        unheard = unheard_by(chat, now) if chat.is_on else []
        message = _take_message(chat, unheard, now)
    if message is None:
        return
    try:
        posting.post(message)
    except NotSent as error:
        logger.warning("Chat channel %s did not take a message: %s", chat.pk, error)
        _note_outcome(message, error)
    else:
        _note_outcome(message, None)


@transaction.atomic
def _take_message(chat: Chat, unheard: list[News], now: datetime) -> Message | None:
    queue = ChatQueue(chat, now)
    queue.lock()
    test = [_test_news()] if is_testing(chat, now) else []
    wake_at = now + LOOK_EVERY if chat.is_on or test else None
    if not Chat.objects.filter(pk=chat.pk, wake_at=chat.wake_at).update(wake_at=wake_at):
        return None  # another worker, or staff, came first
    queue.hold_only([queue.key_of(news) for news in test + unheard])
    if chat.retry_at and chat.retry_at > now:
        return None
    due_keys = queue.due_keys()
    ready = [news for news in test + unheard if queue.key_of(news) in due_keys]
    if not ready:
        return None
    taken = test if ready[:1] == test else _as_much_as_fits(chat, ready)
    return Message(queue.lease(taken), chat, taken, now)


def _as_much_as_fits(chat: Chat, news: list[News]) -> list[News]:
    count = 1
    while count < len(news) and SERVICES[chat.service].fits(news[: count + 1]):
        count += 1
    return news[:count]


@transaction.atomic
def _note_outcome(message: Message, error: NotSent | None) -> None:
    chat, now = message.chat, message.now
    queue = ChatQueue(chat, now)
    queue.lock()
    stored = Chat.objects.filter(pk=chat.pk)
    if not stored.exists():
        return
    _log(message, error)
    rows = queue.rows_of(message.news)
    if error is None:
        _remember(message)
        queue.remove(rows)
        queue.pause()
    elif isinstance(error, TryLater):
        note_failure(rows, error, now)
        stored.update(retry_at=now + error.wait)
    else:
        # Discord shuts out a site that keeps posting to a dead address. The news is queued again when staff resume.
        queue.remove(queue.rows())
        stored.filter(address=chat.address, token=chat.token).update(refusal=error.for_staff, wake_at=None)


def _remember(message: Message) -> None:
    for news in message.news:
        if news.kind != Kind.TEST:
            heard = {"state": news.state, "heard_at": message.now}
            message.chat.memories.update_or_create(subject=news.subject, defaults=heard)


def _log(message: Message, error: NotSent | None) -> None:
    outcome = {
        "contents": [[news.kind.value, news.title] for news in message.news],
        "tried_at": message.now,
        "problem": error.for_staff if error else "",
    }
    if not ChatMessage.objects.filter(pk=message.id).update(tries=F("tries") + 1, **outcome):
        ChatMessage.objects.create(pk=message.id, chat=message.chat, tries=1, **outcome)
