"""Save the state of a replay, and load it to continue. The caller holds the ledger's lock."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet

from foundation.db.batches import batches
from foundation.db.bulk_writes import insert
from ratings.engine.calibration import UNCALIBRATED, Calibration
from ratings.engine.population import Population
from ratings.engine.tally import Tally
from ratings.engine.update import Skill
from ratings.ledger import repeat_limits
from ratings.ledger.players import listing
from ratings.ledger.replay import ChangeRow, Entry, Replay
from ratings.models import Change, Ledger, Player, Rating, Result

MOST_RATINGS_AT_ONCE = 2000
RATING_COLUMNS = ("player_id", "rating", "deviation", "belief", "matches", "last_day", "board", "search_name")


def calibration_of(ledger: Ledger) -> Calibration:
    return Calibration.from_bytes(bytes(ledger.calibration)) if ledger.calibration else UNCALIBRATED


def tally_of(ledger: Ledger) -> Tally:
    return msgspec.msgpack.decode(ledger.tally, type=Tally) if ledger.tally else Tally()


def ratings_of(ledger: Ledger) -> QuerySet[Rating]:
    return Rating.all_generations.filter(ledger=ledger, generation=ledger.generation)


def has_many_ratings(ledger: Ledger) -> bool:
    return ratings_of(ledger)[MOST_RATINGS_AT_ONCE:].exists()


def resume(ledger: Ledger, entries: Sequence[Entry]) -> Replay:
    """The ledger's replay as it stands, with the players of these new entries.

    A review may move everyone, so before one it has every player, unless there are too many to save at once.
    """
    population, ratings = Population[int](calibration_of(ledger)), ratings_of(ledger)
    if len(entries) < population.matches_to_review or has_many_ratings(ledger):
        ratings = ratings.filter(player__in={player for entry in entries for player in entry.players})
    for player, belief, matches, last_day in ratings.values_list("player", *Skill._fields):
        population.skills[player] = Skill(bytes(belief), matches, last_day)
    replay = Replay(population=population, tally=tally_of(ledger))
    recent = ledger.results.filter(
        circle__in={entry.circle for entry in entries if entry.circle},
        played_at__gt=entries[0].played_at - repeat_limits.WINDOW,
        pk__lt=entries[0].id,
        exclusion="",
        over_limit=False,
    )
    for at, circle in sorted(recent.values_list("played_at", "circle")):
        replay.repeats.counted[circle].append(at)
    return replay


def save_lines(ledger: Ledger, lines: Iterable[Sequence[Any]]) -> None:
    rows = ((ledger.game, ledger.generation, *line) for line in lines)
    insert(Change, ["ledger_id", "generation", *ChangeRow._fields], rows)


def replace_ratings(ledger: Ledger, population: Population[int], players: Collection[int]) -> None:
    for batch in batches(players):
        ratings_of(ledger).filter(player__in=batch).delete()
    add_ratings(ledger, population, sorted(players))


def add_ratings(ledger: Ledger, population: Population[int], players: Iterable[int]) -> None:
    setting = population.calibration.published
    for batch in batches(players):
        about = Player.objects.filter(pk__in=batch).values_list(
            "pk", "name", "user__username", "user__kind", "user__is_active"
        )
        rows = [
            (
                pk,
                *population.skills[pk].published(setting),
                *population.skills[pk],
                *listing(username or name, kind, is_active),
            )
            for pk, name, username, kind, is_active in about
        ]
        insert(
            Rating,
            ["ledger_id", "generation", *RATING_COLUMNS],
            [(ledger.game, ledger.generation, *row) for row in rows],
        )


def mark_over_limit(result_ids: Iterable[int], *, over: bool) -> None:
    for batch in batches(result_ids):
        Result.objects.filter(pk__in=batch).update(over_limit=over)


def save_progress(ledger: Ledger, replay: Replay) -> None:
    calibration = replay.population.calibration
    ledger.calibration, ledger.tally = calibration.to_bytes(), msgspec.msgpack.encode(replay.tally)
    ledger.setting_row, ledger.setting_column = calibration.published.row, calibration.published.column
    ledger.save()
