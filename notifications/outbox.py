"""Queue notices inside the transaction that causes them. Queueing only inserts, and a key reaches nobody twice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import connection

from foundation.db import sql
from notifications import notice_text
from notifications.categories import Category
from notifications.models import QueuedNotice

# How long a notice waits for others to join it, and for its reader to deal with it unprompted.
MAIL_GATHERS = timedelta(minutes=2)
PUSH_GATHERS = timedelta(seconds=20)


@dataclass(frozen=True)
class Notice:
    key: str  # names the occasion, such as "round:12:3"
    category: Category
    template: str  # marked with gettext_noop; has %(named)s placeholders
    values: Mapping[str, notice_text.Value] = field(default_factory=dict)
    path: str = "/"
    checked_by: str = ""  # the name of a `check`, asked just before sending
    about: str = ""  # for that check
    deadline: datetime | None = None  # not sent after this, nor held back by quiet hours until it is too late


# Given queued notices (see their `user_id`, `address` and `about`) and the time, returns those still worth sending.
# It may `reword` them and bring their `deadline` up to date; neither change is saved.
Check = Callable[[Sequence[QueuedNotice], datetime], Iterable[QueuedNotice]]

CHECKS: dict[str, Check] = {}


def check(name: str) -> Callable[[Check], Check]:
    """Register, in an app's `receivers.py`, the function that notices with `checked_by=name` must pass."""

    def register(function: Check) -> Check:
        CHECKS[name] = function
        return function

    return register


def queue(notice: Notice, user_ids: Iterable[int], now: datetime) -> None:
    """The same notice for many users, in one statement. Bots and closed accounts are passed by."""
    row = _row(notice, now)
    _insert_for_people([{"user_id": user_id, **row} for user_id in user_ids])


def queue_each(notices: Iterable[tuple[int, Notice]], now: datetime) -> None:
    """Like `queue`, for pairs of a user's id and their own notice."""
    _insert_for_people([{"user_id": user_id, **_row(notice, now)} for user_id, notice in notices])


def queue_for_addresses(notices: Iterable[tuple[str, Notice]], now: datetime, language: str = "") -> None:
    """For pairs of a mail address, which need have no account, and its notice. Moments are given in UTC."""
    bare = {"language": language, "created_at": now, "mail_at": now, "push_at": None}
    rows = [
        QueuedNotice(**_row(notice, now) | bare | {"address": address.strip().lower(), "deadline": notice.deadline})
        for address, notice in notices
    ]
    QueuedNotice.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)


def reword(queued: QueuedNotice, template: str, values: Mapping[str, notice_text.Value], path: str) -> None:
    queued.template, queued.fillings, queued.path = template, notice_text.pack(values), path


def withdraw(user_id: int, about: str) -> None:
    """The user has seen for themselves. A warning of a deadline still goes."""
    told = QueuedNotice.objects.filter(user_id=user_id, about=about).exclude(category=Category.DEADLINE_NEAR)
    if about:
        told.exclude(mail_at=None, push_at=None).update(mail_at=None, push_at=None)


def _row(notice: Notice, now: datetime) -> sql.Row:
    stored = connection.ops.adapt_datetimefield_value
    return {
        "address": "",
        "language": "",
        "key": notice.key,
        "category": str(notice.category),
        "template": notice.template,
        "fillings": notice_text.pack(notice.values),
        "path": notice.path,
        "checked_by": notice.checked_by,
        "about": notice.about,
        "deadline": stored(notice.deadline),
        "created_at": stored(now),
        "mail_at": stored(now + MAIL_GATHERS),
        "push_at": stored(now + PUSH_GATHERS),
    }


def _insert_for_people(rows: list[sql.Row]) -> None:
    if not rows:
        return
    table = QueuedNotice._meta.db_table
    if connection.vendor == "sqlite":
        fields = ", ".join(f"json_extract(value, '$.{column}') AS {column}" for column in rows[0])
        source = f"(SELECT {fields} FROM json_each(%s))"
    else:
        source = f"json_populate_recordset(NULL::{table}, %s)"
    query = f"""
        INSERT INTO {table} ({", ".join(rows[0])})
        SELECT {", ".join(f"given.{column}" for column in rows[0])} FROM {source} given
        JOIN accounts_user person ON person.id = given.user_id WHERE person.kind = 'person' AND person.is_active
        ON CONFLICT DO NOTHING
    """
    sql.fetch(query, [sql.to_json(rows)])
