"""Reading the queue: a cohort is everyone who waits for the same kind of table."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from accounts import blocks
from accounts.models import Kind
from foundation.db.batches import batches
from games.clocks import deadlines
from games.models import Origin
from games.setup import quotas
from games.setup.start import Terms
from matchmaking.models import Wish
from matchmaking.pairing import Seeker
from ratings.queries.current import current_ratings

GATHER = timedelta(seconds=2)  # a cohort's first arrival waits this long, so that there is a choice of company


class Cohort(NamedTuple):
    game: str
    seats: int
    per_turn: int
    options: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, wish: Any) -> "Cohort":
        return cls(wish.game, wish.seats, wish.per_turn, tuple(sorted(wish.options.items())))

    def terms(self) -> Terms:
        return Terms(self.game, dict(self.options), self.per_turn, rated=True, origin=Origin.QUEUE)

    def among(self, wishes: QuerySet[Wish]) -> QuerySet[Wish]:
        options = {f"options__{name}": value for name, value in self.options}
        return wishes.filter(game=self.game, seats=self.seats, per_turn=self.per_turn, **options)


class Waiting(NamedTuple):
    """The columns of a wish that pairing needs. Thousands of these load much faster than model instances."""

    game: str
    seats: int
    per_turn: int
    options: dict[str, Any]
    player_id: int
    player__kind: str
    owner: int
    bots_after: int | None
    outside_bots: bool
    made_at: datetime
    waiting_since: datetime
    recent_company: str

    def waited(self, now: datetime) -> float:
        return max((now - self.waiting_since).total_seconds(), 0)

    def takes_house_bots(self, now: datetime) -> bool:
        return self.bots_after is not None and self.waited(now) >= self.bots_after


def available(now: datetime) -> QuerySet[Wish]:
    """Active wishes, except those on hold because a vacation would stop a slow table as soon as it was dealt."""
    on_hold = Q(player__away_until__gt=now, per_turn__gte=deadlines.SHORTEST_TURN_WITH_REST)
    return Wish.objects.standing(now).filter(player__is_active=True).exclude(on_hold)


def waiting(now: datetime) -> QuerySet[Wish]:
    return available(now).filter(wanted__gt=0).exclude(wake_at__gt=now)


def ready_cohorts(now: datetime) -> dict[Cohort, list[Waiting]]:
    """The cohorts in which a table may be possible. Cohorts and players that have waited longest come first."""
    wishes = waiting(now).annotate(owner=Coalesce("player__owner_id", "player_id")).order_by("waiting_since", "pk")
    cohorts = defaultdict(list)
    for row in wishes.values_list(*Waiting._fields):
        wish = Waiting(*row)
        cohorts[Cohort.of(wish)].append(wish)
    ready = {cohort: members for cohort, members in cohorts.items() if _is_ready(cohort, members, now)}
    return _within_quotas(ready) if ready else {}


def seekers_of(cohort: Cohort, members: Sequence[Waiting], now: datetime) -> list[Seeker]:
    seekers = []
    for batch in batches(members):
        ratings = current_ratings(cohort.game, [wish.player_id for wish in batch], now)
        avoided = blocks.kept_apart({wish.owner for wish in batch})
        for wish in batch:
            seeker = Seeker(
                id=wish.player_id,
                owner=wish.owner,
                rating=ratings[wish.player_id].rating,
                waited=wish.waited(now),
                is_bot=wish.player__kind == Kind.BOT,
                takes_outside_bots=wish.outside_bots,
                takes_house_bots=wish.takes_house_bots(now),
                recent_company=json.loads(wish.recent_company),
                avoids=avoided.get(wish.owner, ()),
            )
            seekers.append(seeker)
    return seekers


def others_are_playing(cohort: Cohort, now: datetime) -> bool:
    """Whether a player of this cohort has all their tables now, and so will be back when one ends."""
    return cohort.among(available(now).filter(wanted=0)).exists()


def _is_ready(cohort: Cohort, members: Sequence[Waiting], now: datetime) -> bool:
    if all(now - GATHER < wish.made_at <= now for wish in members):
        return False
    return len(members) >= cohort.seats or any(wish.takes_house_bots(now) for wish in members)


def _within_quotas(cohorts: dict[Cohort, list[Waiting]]) -> dict[Cohort, list[Waiting]]:
    """Leave out the wishes that would take an owner past their quota. They wait until a table ends."""
    room = quotas.Room()
    return {cohort: [wish for wish in members if room.take(wish.owner)] for cohort, members in cohorts.items()}
