"""The order in which entrants are seeded, and the ratings that they keep for the whole tournament."""

from collections.abc import Sequence
from datetime import datetime
from random import Random

from django.db.models import Max

from foundation.db import sql
from ratings.queries.current import current_ratings
from tournaments.models import Entry, Seeding, Tournament
from tournaments.queries import seasons

AT_ONCE = 10_000


def freeze_ratings(tournament: Tournament, entries: Sequence[Entry], now: datetime) -> None:
    """Set each entry's rating and deviation. The caller saves the entries."""
    for start in range(0, len(entries), AT_ONCE):
        some = entries[start : start + AT_ONCE]
        ratings = current_ratings(tournament.game, [entry.player_id for entry in some], now)
        for entry in some:
            entry.rating, entry.deviation = ratings[entry.player_id].rating, ratings[entry.player_id].deviation


def seed_latecomers(tournament: Tournament, entries: Sequence[Entry], now: datetime) -> None:
    """Seed these entries below everyone else. The caller saves them."""
    freeze_ratings(tournament, entries, now)
    last_seed = tournament.entries.aggregate(last=Max("seed"))["last"] or 0
    for seed, entry in enumerate(entries, last_seed + 1):
        entry.seed = seed


def in_seed_order(tournament: Tournament, entries: Sequence[Entry]) -> list[Entry]:
    """Those whom the organiser has seeded come first. `entries` are in order of entry, which splits equal ratings."""
    order = list(entries)
    if tournament.seeding == Seeding.RANDOM:
        Random(tournament.draw_seed).shuffle(order)
    elif tournament.seeding == Seeding.RATING:
        order.sort(key=lambda entry: -(entry.rating or 0))
    if tournament.seeded_from:
        ranks = {row.player: row.rank for row in seasons.table_of(tournament.seeded_from)}
        order.sort(key=lambda entry: ranks.get(entry.player_id, len(ranks) + 1))
    return sorted(order, key=lambda entry: (entry.seed is None, entry.seed or 0))


def store(order: Sequence[Entry]) -> None:
    rows = [
        {"id": entry.pk, "seed": seed, "rating": entry.rating, "deviation": entry.deviation}
        for seed, entry in enumerate(order, 1)
    ]
    sql.update("tournaments_entry", rows)
