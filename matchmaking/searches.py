"""A person's wishes as pages show them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from accounts.availability import vacations
from accounts.models import User
from foundation.refusals import Refusal
from foundation.text.wording import duration, roughly
from games.boards import presenter_of
from games.boards.presenter import Presenter
from games.catalogue import OFFERINGS
from games.clocks import deadlines
from games.models import Match, Status
from games.setup import quotas
from matchmaking import wishes
from matchmaking.models import Ending, Wish


@dataclass(frozen=True)
class Search:
    wish: Wish
    presenter: Presenter
    clock: str
    options: Any
    ending: str
    is_on_vacation: bool
    is_over_quota: bool
    house_bots_in: str  # "" if they are due now, or never


@dataclass(frozen=True)
class LiveNews:
    """What every page tells a person who wants live tables."""

    standing: list[Wish]
    ready: list[Match]  # found, and not yet opened

    @property
    def is_looking(self) -> bool:
        return any(wish.wanted for wish in self.standing)


def searches_of(player: User, now: datetime) -> list[Search]:
    """The player's active wishes, and those that stopped by themselves and have not been dismissed."""
    shown = Wish.objects.filter(player=player, game__in=OFFERINGS).exclude(ending__in=[Ending.FOUND, Ending.LEFT])
    mine = list(shown.order_by("-made_at", "pk"))
    is_over_quota = any(wish.wanted for wish in mine) and not _has_room(player)
    return [_search(wish, player, now, is_over_quota) for wish in mine]


def check_in(player: User, now: datetime, at_table: str | None = None) -> LiveNews:
    """Note that the person is looking at a page, and return their news. For most people it costs one query."""
    live = Wish.objects.filter(player=player, per_turn__lt=deadlines.SHORTEST_TURN_WITH_REST)
    live = live.filter(Q(ending="") | Q(unseen_table__status=Status.PLAYING))
    standing, ready = [], []
    for wish in live.select_related("unseen_table").order_by("pk"):
        if not wish.ending_at(now):
            standing.append(wish)
        if at_table and wish.unseen_table_id == at_table:
            wishes.note_table_seen(player, at_table)
        elif wish.unseen_table and wish.unseen_table.status == Status.PLAYING:
            ready.append(wish.unseen_table)
    noted_lately = now + wishes.LAPSES_AFTER - timedelta(seconds=wishes.NOTE_PRESENCE_EVERY)
    if any(wish.lapses_at and wish.lapses_at < noted_lately for wish in standing):
        wishes.note_presence(player, now)
    return LiveNews(standing, ready)


def _search(wish: Wish, player: User, now: datetime, is_over_quota: bool) -> Search:
    presenter = presenter_of(wish.game)
    seconds_to_bots = (wish.bots_after or 0) - (now - wish.waiting_since).total_seconds()
    return Search(
        wish=wish,
        presenter=presenter,
        clock=duration(wish.per_turn),
        options=presenter.describe_options(wish.options),
        ending=wish.ending_at(now),
        is_on_vacation=not wish.is_live and vacations.is_away(player, now),
        is_over_quota=is_over_quota,
        house_bots_in=roughly(seconds_to_bots) if wish.bots_after and seconds_to_bots >= 1 else "",
    )


def _has_room(player: User) -> bool:
    try:
        quotas.check_room(player)
    except Refusal:
        return False
    return True
