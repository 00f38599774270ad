"""The jobs that send what waits in the outbox, and forget what is old."""

from datetime import datetime

from foundation.jobs.registry import job
from notifications import announcements
from notifications.chat import sending as chat_sending
from notifications.delivery import queue
from notifications.mail import letters, mail_channel
from notifications.push import push_channel


@job("notifications.send_letters", queue="mail", every=10)
def send_letters(now: datetime) -> bool:
    return letters.send_due(now)


@job("notifications.send_mail", queue="mail", every=5)
def send_mail(now: datetime) -> bool:
    return mail_channel.send_due(now)


@job("notifications.send_push", queue="mail", every=5)
def send_push(now: datetime) -> bool:
    return push_channel.send_due(now)


@job(chat_sending.JOB, queue="chat", every=5)
def send_to_chats(now: datetime) -> bool:
    return chat_sending.send_due(now)


@job(announcements.JOB, queue="mail", every=10)
def queue_announcements(now: datetime) -> bool:
    announcements.queue_next_batch(now)
    return False


@job("notifications.prune", queue="mail", every=600)
def prune(now: datetime) -> bool:
    letters.prune(now)
    chat_sending.prune(now)
    return queue.prune(now)
