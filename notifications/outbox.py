"""Queue notices inside the transaction that causes them. Queueing only inserts, and a key reaches nobody twice."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Q

from accounts.models import User
from foundation.db import sql
from foundation.db.batches import batches
from notifications import notice_text
from notifications.categories import Category
from notifications.models import Delivery, QueuedNotice


@dataclass(frozen=True)
class Notice:
    key: str  # names the occasion, such as "round:12:3"
    category: Category
    template: str  # marked with gettext_noop; has %(named)s placeholders
    values: Mapping[str, notice_text.Value] = field(default_factory=dict)
    path: str = "/"
    checked_by: str = ""  # the name of a `check`, asked just before sending
    about: str = ""  # for that check
    deadline: datetime | None = None  # it is sent in time for this, and never after it
    act_by: datetime | None = None  # it is sent in time for this, but is still news afterwards


# Given queued notices (see their `user_id`, `address` and `about`) and the time, returns those still worth sending.
# It may `reword` them and bring their `deadline` or `act_by` up to date; no such change is saved.
Check = Callable[[Sequence[QueuedNotice], datetime], Iterable[QueuedNotice]]

CHECKS: dict[str, Check] = {}


def check(name: str) -> Callable[[Check], Check]:
    """Register, in an app's `receivers.py`, the function that notices with `checked_by=name` must pass."""

    def register(function: Check) -> Check:
        CHECKS[name] = function
        return function

    return register


def queue(notice: Notice, user_ids: Iterable[int], now: datetime) -> None:
    """The same notice for many users, in one statement. Bots and closed accounts are skipped."""
    row = _row(notice, now)
    _insert_for_people([{"user_id": user_id, **row} for user_id in user_ids])


def queue_each(notices: Iterable[tuple[int, Notice]], now: datetime) -> None:
    """Like `queue`, for pairs of a user's id and their own notice."""
    _insert_for_people([{"user_id": user_id, **_row(notice, now)} for user_id, notice in notices])


def queue_for_players(notices: Mapping[int, Notice], now: datetime, same_for_all: Collection[str] = ()) -> None:
    """By the player's id. A bot's owner is told in its place, and only once if the template is in `same_for_all`."""
    bots: dict[int, User] = {}
    for player_ids in batches(notices):
        bots |= User.objects.filter(pk__in=player_ids, owner__isnull=False).only("username", "owner").in_bulk()
    addressed = []
    for player_id, notice in notices.items():
        bot = bots.get(player_id)
        if bot is None:
            addressed.append((player_id, notice))
        elif notice.template in same_for_all:
            addressed.append((bot.owner_or_own_id, notice))
        else:
            values = {**notice.values, notice_text.FOR_BOT: bot.username}
            addressed.append((bot.owner_or_own_id, replace(notice, key=f"{notice.key}:bot:{bot.pk}", values=values)))
    queue_each(addressed, now)


def queue_for_addresses(notices: Iterable[tuple[str, Notice]], now: datetime, language: str = "") -> None:
    """For pairs of a mail address, which need have no account, and its notice. Moments are given in UTC."""
    rows = []
    for address, notice in notices:
        row = _row(notice, now)
        row.update(address=address.strip().lower(), language=language)
        row.update(created_at=now, deadline=notice.deadline, act_by=notice.act_by)
        rows.append(QueuedNotice(**row))
    QueuedNotice.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)


def reword(queued: QueuedNotice, template: str, values: Mapping[str, notice_text.Value], path: str) -> None:
    queued.template, queued.fillings, queued.path = template, notice_text.pack(values), path


def change_values(queued: QueuedNotice, **values: notice_text.Value) -> None:
    queued.fillings = notice_text.repack(queued.fillings, values)


def withdraw(user_id: int, about: str) -> None:
    """Drop the unsent notices about something that the user has now seen. A warning of a deadline still goes."""
    seen = QueuedNotice.objects.filter(user_id=user_id, about=about).exclude(category=Category.DEADLINE_NEAR)
    if not about or not seen.filter(Q(is_new=True) | Q(deliveries__isnull=False)).exists():
        return
    with transaction.atomic():
        seen.filter(is_new=True).update(is_new=False)  # first: this waits for a worker that is making the deliveries
        Delivery.objects.filter(notice__in=seen).delete()


def release(user_id: int, now: datetime) -> None:
    """Look again at the notices that are held for a user, since their quiet hours have changed."""
    Delivery.objects.filter(notice__user_id=user_id, is_held=True).update(send_at=now, is_held=False)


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
        "act_by": stored(notice.act_by),
        "created_at": stored(now),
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
