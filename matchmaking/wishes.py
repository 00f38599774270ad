"""Joining and leaving the queue."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Kind, User
from foundation import idempotency
from foundation.refusals import Refusal
from games.models import LiveSeat, Origin
from games.setup import quotas, start
from matchmaking.models import Ending, Placement, Wish

MOST_TABLES = 100
LONGEST_WAIT_FOR_BOTS = 30 * 86_400
LAPSES_AFTER = timedelta(minutes=1)
NOTE_PRESENCE_EVERY = 5  # seconds
_SAME_REQUEST = timedelta(days=1)


@dataclass(frozen=True)
class WishTerms:
    game: str
    seats: int
    per_turn: int
    options: Mapping[str, Any] = field(default_factory=dict)
    tables: int = 1
    keep: bool = False
    bots_after: int | None = None
    outside_bots: bool = False

    @classmethod
    def of(cls, wish: Wish) -> "WishTerms":
        return cls(**{name: getattr(wish, name) for name in cls.__dataclass_fields__})


def wishes_of(player: User, now: datetime) -> QuerySet[Wish]:
    return Wish.objects.standing(now).filter(player=player).order_by("made_at", "pk")


@transaction.atomic
def join(player: User, terms: WishTerms, now: datetime, key: str = "") -> Wish:
    """Replaces the player's wish for this game, unless it is the same.

    With a `key`, a repeat changes nothing even if the first request has been given its tables meanwhile.
    """
    options = start.settle_options(start.Terms(terms.game, terms.options, terms.per_turn), terms.seats)
    terms = replace(terms, options=options)
    receipt = idempotency.Key(["queue", player.pk, key, asdict(terms)], _SAME_REQUEST) if key else None
    wish, _is_new = idempotency.once(receipt, Wish.objects.all(), lambda: _store(player, terms, now), now)
    return wish


def leave(player: User, game: str) -> None:
    """Tables that have been found go on. Leaving twice is harmless."""
    Wish.objects.filter(player=player, game=game).update(ending=Ending.LEFT)


def take_house_bots(player: User, game: str) -> None:
    """Let house bots fill the table now. A wish with `keep` is skipped, or its later tables would get them too."""
    Wish.objects.filter(player=player, game=game, ending="", keep=False).update(bots_after=0)


def note_presence(player: User, now: datetime, stays_for: float = 0) -> None:
    """The person is on the site, and will be for `stays_for` seconds. A wish that has lapsed stays lapsed."""
    lapses_at = now + timedelta(seconds=stays_for) + LAPSES_AFTER
    live = Wish.objects.standing(now).filter(player=player, lapses_at__lt=lapses_at)
    for pk in live.values_list("pk", flat=True):  # reading first, since even an empty UPDATE locks SQLite
        live.filter(pk=pk).update(lapses_at=lapses_at)


def note_table_seen(player: User, match_id: str) -> None:
    Wish.objects.filter(player=player, unseen_table=match_id).update(unseen_table=None)


def _store(player: User, terms: WishTerms, now: datetime) -> Wish:
    # Locking the account's row also makes a ban, or the job that seats players, come before or after this.
    if not User.objects.filter(pk=player.pk, is_active=True).select_for_update(no_key=True).first():
        raise Refusal(403, "banned", _("A banned or closed account cannot join the queue."))
    wish = Wish.objects.filter(player=player, game=terms.game).select_for_update(no_key=True).first()
    if wish and WishTerms.of(wish) == terms and not wish.ending_at(now):
        return wish

    going = _seats_going(player, terms) if terms.keep else []
    wanted = max(terms.tables - len(going), 0)
    if wanted:
        quotas.check_room(player)
    wish = wish or Wish(player=player)
    for name, value in asdict(terms).items():
        setattr(wish, name, value)
    wish.wanted, wish.ending, wish.missed_turns, wish.unseen_table = wanted, "", 0, None
    wish.made_at = wish.waiting_since = now
    wish.lapses_at = now + LAPSES_AFTER if wish.is_live and player.kind == Kind.PERSON else None
    wish.save()
    wish.placements.all().delete()
    Placement.objects.bulk_create([Placement(seat_id=seat_id, wish=wish) for seat_id in going])
    return wish


def _seats_going(player: User, terms: WishTerms) -> list[int]:
    """The player's live seats at tables of this kind from the queue.

    A wish with `keep` counts them, so joining again adds no tables.
    """
    seats = LiveSeat.objects.filter(
        player=player,
        left_at=None,
        match__origin=Origin.QUEUE,
        match__game=terms.game,
        match__per_turn=terms.per_turn,
    )
    rows = seats.annotate(size=Count("match__seats")).values_list("pk", "size", "match__options")
    return [pk for pk, size, options in rows if (size, options) == (terms.seats, terms.options)]
