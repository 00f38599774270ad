"""Matches that are over: their replay and their record."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from msgspec import UNSET, Struct, UnsetType

from foundation.db.sql import to_json
from foundation.refusals import Refusal
from games import records
from games.catalogue import rules_of
from games.models import Archive, Match, Ruling, Seat
from games.queries.schemas import MatchRuling
from games.referee import history
from games.referee.history import Moment
from games.rules.contract import Action, Game, Result
from games.rules.position import Position

REPLAYS_KEPT = 32  # in each process; the longest matches take a few megabytes each


class RecordSeat(Struct):
    name: str | None


class RecordMove(Struct):
    """`stand_in` says why a stand-in made the move, if one did."""

    turn: int
    seat: int
    action: Action
    stand_in: str | UnsetType = UNSET


class RecordForfeit(Struct):
    turn: int
    seat: int
    reason: str


class MatchRecord(Struct, kw_only=True):
    """`result` is what the rules give for these moves, before forfeits and rulings; null if play was stopped early."""

    format: int
    id: str
    game: str
    rules: int
    options: dict[str, Any]
    seats: list[RecordSeat]
    seed: str
    commitment: str
    started_at: datetime | None
    finished_at: datetime | None
    moves: list[RecordMove]
    result: Result | None
    forfeits: list[RecordForfeit]
    rulings: list[MatchRuling]


def archive_of(match: Match) -> Archive:
    """The match's archive. Raises a Refusal until the match is published."""
    if archive := Archive.objects.filter(match__in=Match.objects.filter(pk=match.pk).published()).first():
        archive.match = match
        return archive
    if not match.hosted:
        raise Refusal(409, "no_record", _("This match is played with real cards, so it has no record."))
    if not match.is_over:
        raise Refusal(409, "match_not_over", _("The record holds the seed, so it is published when the match is over."))
    if not match.started_at:
        raise Refusal(409, "no_record", _("This table was called off before the deal, so it has no record."))
    raise Refusal(409, "deal_not_published", _("Others can still play this deal, so its record is not yet published."))


def archive_with_id(match_id: str) -> Archive:
    """Like `archive_of`, for a caller who has not read the match. It comes with the archive, in one query."""
    match = Match.objects.filter(pk=match_id)
    published = Archive.objects.filter(match__in=match.published()).select_related("match").first()
    return published or archive_of(match.get())


def retrace(archive: Archive) -> Sequence[Moment]:
    """The deal and then each step. Other readers get the same objects, so change none of them."""
    match = archive.match
    game = rules_of(match.game, match.rules)
    return _retrace(game, match.seats.count(), to_json(match.options), archive.seed, bytes(archive.steps))


@lru_cache(maxsize=REPLAYS_KEPT)
def _retrace(game: Game[Any], seats: int, options: str, seed: str, packed: bytes) -> Sequence[Moment]:
    return history.retrace(game, seats, msgspec.json.decode(options), seed, history.unpack(packed))


def final_position(archive: Archive) -> Position:
    game = rules_of(archive.match.game, archive.match.rules)
    return history.thaw(game, archive.seed, archive.turn, archive.state) or retrace(archive)[-1].position


def record_of(match: Match) -> MatchRecord:
    return _records([archive_of(match)])[0]


def records_of(match_ids: Sequence[str]) -> list[MatchRecord]:
    """Of those that are published, in the order given, with the same few queries however many there are."""
    published = Match.objects.filter(pk__in=match_ids).published()
    by_id = {archive.pk: archive for archive in Archive.objects.filter(match__in=published).select_related("match")}
    return _records([by_id[match_id] for match_id in match_ids if match_id in by_id])


def _records(archives: list[Archive]) -> list[MatchRecord]:
    match_ids = [archive.pk for archive in archives]
    seats, rulings = defaultdict(list), defaultdict(list)
    for match_id, name in Seat.objects.filter(match__in=match_ids).values_list("match", "player__username"):
        seats[match_id].append(RecordSeat(name))
    columns = ("match", "ranks", "reason", "by__username", "made_at")
    for match_id, *ruling in Ruling.objects.filter(match__in=match_ids).values_list(*columns):
        rulings[match_id].append(MatchRuling(*ruling))
    return [_record(archive, seats[archive.pk], rulings[archive.pk]) for archive in archives]


def _record(archive: Archive, seats: list[RecordSeat], rulings: list[MatchRuling]) -> MatchRecord:
    match = archive.match
    moves, forfeits = [], []
    for step in history.unpack(archive.steps):
        if step.action is None:
            forfeits.append(RecordForfeit(step.turn, step.seat, step.reason))
        else:
            moves.append(RecordMove(step.turn, step.seat, step.action, step.stand_in_reason or UNSET))
    return MatchRecord(
        format=records.FORMAT,
        id=match.pk,
        game=match.game,
        rules=match.rules,
        options=match.options,
        seats=seats,
        seed=archive.seed,
        commitment=match.commitment,
        started_at=match.started_at,
        finished_at=match.finished_at,
        moves=moves,
        result=final_position(archive).result,
        forfeits=forfeits,
        rulings=rulings,
    )
