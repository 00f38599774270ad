"""Leaderboards. A page of ratings is read in one statement, so it never mixes two states of a ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from itertools import accumulate, pairwise
from math import inf

from django.core.cache import cache
from django.db.models import Q, QuerySet, Subquery, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan
from django.utils.translation import gettext as _

from foundation.db import sql
from foundation.refusals import Refusal
from games.catalogue import OFFERINGS
from ratings.engine.calibration import Setting
from ratings.engine.population import IDLE_LIMIT, MATCHES_TO_ESTABLISH, day_of, rating_after_idling
from ratings.ledger.players import Name, searchable
from ratings.models import IS_LISTED, Board, Ledger, Rating

LISTED = (Board.PEOPLE, Board.BOTS)
BEST_FIRST = ("-rating", "player")
# Counting or searching a very long board takes longer than the rest of its page, so the answer is kept for a minute.
LONG_BOARD = 10_000
SECONDS_TO_KEEP = 60
COUNT_STRETCH = """(
    SELECT count(*) FROM ratings_rating
    WHERE ledger_id = %s AND generation = (SELECT generation FROM ratings_ledger WHERE game = %s)
    AND board = ANY(%s) AND matches >= %s AND last_day >= %s AND rating <= %s AND rating > %s
)"""


def check_game(game: str) -> str:
    if game not in OFFERINGS:
        detail = _("There is no such game. The games are: %(games)s.") % {"games": ", ".join(OFFERINGS)}
        raise Refusal(404, "unknown_game", detail)
    return game


@dataclass(slots=True)
class Row:
    name: str
    user_id: int | None
    board: str
    rating: float
    deviation: float
    matches: int
    provisional: bool
    place: int | None = None
    percentile: int | None = None

    @property
    def player(self) -> Name:
        return Name(self.name, self.user_id is not None)


@dataclass(frozen=True)
class Leaderboard:
    game: str
    boards: Sequence[str]
    now: datetime
    with_provisional: bool = False

    @property
    def floors(self) -> tuple[int, float]:
        """The fewest matches, and the earliest last day, that give a place on the board."""
        return (0, -inf) if self.with_provisional else (MATCHES_TO_ESTABLISH, day_of(self.now) - IDLE_LIMIT.days)

    @property
    def ratings(self) -> QuerySet[Rating]:
        boards = IS_LISTED if self.boards == LISTED else Q(board__in=self.boards)  # must match an index
        # With a subquery rather than a join, the index gives the order.
        generation = Subquery(Ledger.objects.filter(game=self.game).values("generation"))
        ratings = Rating.all_generations.filter(boards, ledger=self.game, generation=generation)
        fewest, earliest = self.floors
        return ratings if self.with_provisional else ratings.filter(matches__gte=fewest, last_day__gte=earliest)

    def count(self) -> int:
        key = f"leaderboard:{self.game}:{'+'.join(self.boards)}:{self.with_provisional}"
        count: int = cache.get(key) or 0
        if not count and (count := self.ratings.count()) >= LONG_BOARD:
            cache.set(key, count, SECONDS_TO_KEEP)
        return count

    def rows(self, start: int, stop: int) -> list[Row]:
        rows = read_rows(self.game, self.ratings.order_by(*BEST_FIRST)[start:stop], self.now)
        for place, row in enumerate(rows, start=start + 1):
            row.place = place
        return rows

    def search(self, text: str, most: int) -> list[Row]:
        """The best whose names hold the text. Provisional players are found even where they have no place."""
        everyone, wanted = replace(self, with_provisional=True), searchable(text)
        named = everyone.ratings.filter(GreaterThan(StrIndex("search_name", Value(wanted)), 0))  # quicker than LIKE
        best = named.order_by(*BEST_FIRST)[:most]
        if everyone.count() >= LONG_BOARD:
            # Only who was found is kept. Their names and ratings are read afresh, so nobody banned is shown.
            digest = sha256(wanted.encode()).hexdigest()
            key = f"leaderboard-search:{self.game}:{'+'.join(self.boards)}:{most}:{digest}"
            found = cache.get_or_set(key, lambda: list(best.values_list("player", flat=True)), SECONDS_TO_KEEP)
            best = named.filter(player__in=found)
        return self.placed(read_rows(self.game, best, self.now))

    def row_of(self, user_id: int) -> Row | None:
        theirs = Rating.objects.filter(ledger=self.game, player__user=user_id)
        rows = [row for row in read_rows(self.game, theirs, self.now) if row.board in self.boards]
        return self.placed(rows)[0] if rows else None

    def placed(self, rows: list[Row]) -> list[Row]:
        """Give places to scattered rows, best first, counting each stretch of the board only once."""
        if placed := [row for row in rows if self.with_provisional or not row.provisional]:
            stretches = pairwise([inf, *(row.rating for row in placed)])
            values = [
                value for ends in stretches for value in (self.game, self.game, list(self.boards), *self.floors, *ends)
            ]
            (counts,) = sql.fetch(f"SELECT {', '.join([COUNT_STRETCH] * len(placed))}", values)
            for row, ahead in zip(placed, accumulate(counts), strict=True):
                row.place = ahead + 1
        return rows


def read_rows(game: str, chosen: QuerySet[Rating], now: datetime) -> list[Row]:
    """The inner query runs on the index alone; only the rows that it picks are joined."""
    about = "player__user__username", "player__name", "player__user", "board"
    figures = "ledger__setting_row", "ledger__setting_column", "rating", "deviation", "matches", "last_day"
    picked = Rating.objects.filter(ledger=game, player__in=chosen.values("player"))
    found = picked.order_by(*BEST_FIRST).values_list(*about, *figures)
    rows, today = [], day_of(now)
    for username, name, user, board, row, column, rating, deviation, matches, last_day in found:
        idle = rating_after_idling(Setting(row, column), rating, deviation, matches, today - last_day)
        rows.append(Row(username or name, user, board, rating, idle.deviation, matches, idle.provisional))
    return rows


def add_percentiles(rows: Sequence[Row], count: int) -> None:
    """The share of the board's other players who are below."""
    for row in rows:
        if row.place and count > 1:
            row.percentile = max(0, 100 * (count - row.place) // (count - 1))
