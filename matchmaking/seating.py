"""Starts the tables that pairing proposes. Pairing runs outside any transaction; saving uses many short ones."""

import json
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from random import SystemRandom
from statistics import mean

from django.db import connection, transaction

from accounts.models import Kind, User
from accounts.players import house_bots
from foundation.db import sql
from foundation.db.batches import batches
from foundation.jobs.retries import try_later_if_it_fails
from games.catalogue import LEVELS
from games.clocks import outages
from games.models import Match, Seat
from games.setup.start import start_matches
from matchmaking import cohorts, pairing
from matchmaking.cohorts import Cohort, Waiting
from matchmaking.models import Ending, Placement, Wish
from matchmaking.pairing import Seeker
from ratings.queries.current import current_ratings

TABLES_AT_ONCE = 50
SHORTEST_RUN = 1.0  # seconds, after which the other jobs of its worker may have a turn
TABLES_REMEMBERED = 3  # a player's opponents at this many latest tables are avoided
USUAL_LEVEL = "normal"
PAUSE_FOR_OTHER_WRITERS = 0.026  # seconds: at first, a writer that waits for SQLite's lock tries every 25 ms or sooner
_CLAIMED_FIELDS = (*Cohort._fields, "keep", "wanted", "made_at", "recent_company")


def seat_waiting_players(now: datetime) -> bool:
    """Give each waiting player one table at most. Says whether more may be possible."""
    began = time.monotonic()
    ready = cohorts.ready_cohorts(now)
    if not ready or outages.clock_time(now) < now.timestamp():  # in an outage nobody could reach their table
        return False
    started = 0
    stop_after = None
    for cohort, members in ready.items():
        with try_later_if_it_fails(cohort.among(cohorts.available(now)), now, f"The queue of {cohort.game} failed"):
            seekers = cohorts.seekers_of(cohort, members, now)
            tables = pairing.pair(seekers, cohort.seats, others_are_playing=cohorts.others_are_playing(cohort, now))
            as_read = {wish.player_id: wish for wish in members}
            for batch in batches(tables, TABLES_AT_ONCE):
                elapsed = time.monotonic() - began
                # The next run must read and pair everyone again, so this one writes for longer than that took.
                stop_after = stop_after or max(SHORTEST_RUN, 4 * elapsed)
                if started and elapsed > stop_after:
                    return True
                if started and connection.vendor == "sqlite":
                    time.sleep(PAUSE_FOR_OTHER_WRITERS)
                started += _start_tables(cohort, batch, as_read, now + timedelta(seconds=elapsed))
    return started > 0


@transaction.atomic
def _start_tables(
    cohort: Cohort, tables: Sequence[Sequence[Seeker]], as_read: dict[int, Waiting], now: datetime
) -> int:
    """Says how many were started. A table is dropped if one of its wishes has changed since it was read."""
    wishes = _claim_wishes(cohort, [as_read[seeker.id] for table in tables for seeker in table], now)
    tables = [table for table in tables if all(seeker.id in wishes for seeker in table)]
    if not tables:
        return 0
    house = _House(cohort, now)
    lineups = []
    for table in tables:
        lineup = [wishes[seeker.id].player for seeker in table] + house.bots_for(table)
        SystemRandom().shuffle(lineup)  # moving first can matter
        lineups.append(lineup)
    matches = start_matches(cohort.terms(), lineups, now)

    seats = Seat.objects.filter(match__in=matches).exclude(player__kind=Kind.HOUSE).values_list("pk", "player_id")
    sql.insert(Placement._meta.db_table, [{"seat_id": pk, "wish_id": wishes[player].pk} for pk, player in seats])
    changes = []
    for match, table in zip(matches, tables, strict=True):
        changes += [_after_seating(wishes[seeker.id], match, table) for seeker in table]
    sql.update(Wish._meta.db_table, changes)
    return len(matches)


def _claim_wishes(cohort: Cohort, as_read: Sequence[Waiting], now: datetime) -> dict[int, Wish]:
    """Lock them and their accounts, so that leaving, a ban or a vacation comes wholly before or after. Never waits."""
    read = {wish.player_id: (wish.made_at, wish.recent_company) for wish in as_read}
    wishes = cohorts.waiting(now).filter(game=cohort.game, player__in=list(read)).select_related("player")
    wishes = wishes.only(*_CLAIMED_FIELDS, "player__kind")
    claimed = {}
    for wish in wishes.select_for_update(no_key=True, skip_locked=True):
        if Cohort.of(wish) == cohort and (wish.made_at, wish.recent_company) == read[wish.player_id]:
            claimed[wish.player_id] = wish
    return claimed


def _after_seating(wish: Wish, match: Match, table: Sequence[Seeker]) -> sql.Row:
    company = json.loads(wish.recent_company) + [seeker.id for seeker in table if seeker.id != wish.player_id]
    company = company[-TABLES_REMEMBERED * (wish.seats - 1) :]
    is_fulfilled = wish.wanted == 1 and not wish.keep
    return {
        "id": wish.pk,
        "wanted": wish.wanted - 1,
        "ending": Ending.FOUND.value if is_fulfilled else "",
        "recent_company": sql.to_json(company),
        "unseen_table_id": match.pk,
        "failures": 0,
    }


class _House:
    """House bots for the empty seats, of the level whose rating is nearest to the table's."""

    def __init__(self, cohort: Cohort, now: datetime) -> None:
        self._cohort, self._now = cohort, now
        self._bots: dict[str, Sequence[User]] = {}
        self._ratings: dict[str, float] = {}

    def bots_for(self, table: Sequence[Seeker]) -> list[User]:
        empty_seats = self._cohort.seats - len(table)
        if not empty_seats:
            return []
        if not self._bots:
            self._load()
        rating = mean(seeker.rating for seeker in table)
        level = min(LEVELS, key=lambda level: (abs(self._ratings[level] - rating), level != USUAL_LEVEL))
        return list(self._bots[level][:empty_seats])

    def _load(self) -> None:
        for level in LEVELS:
            self._bots[level] = house_bots(level, self._cohort.seats - 1)
            first = self._bots[level][0]
            self._ratings[level] = current_ratings(self._cohort.game, [first.pk], self._now)[first.pk].rating
