"""Matches that are over: their replay and their record."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from msgspec import UNSET, Struct, UnsetType

from foundation.refusals import Refusal
from games import records
from games.catalogue import rules_of
from games.models import Archive, Match
from games.queries.schemas import MatchRuling
from games.referee import history
from games.referee.history import Step
from games.rules.contract import Action, Event, Result
from games.rules.position import Position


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
    if archive := Archive.objects.filter(pk=match.pk).first():
        archive.match = match
        return archive
    if match.is_over:
        raise Refusal(409, "no_record", _("This table was called off before the deal, so it has no record."))
    raise Refusal(409, "match_not_over", _("The record holds the seed, so it is published when the match is over."))


def retrace(archive: Archive) -> Iterator[tuple[Step | None, Position, list[Event]]]:
    """The deal and then each step, stand-ins and forfeits included, with the table after it and its events."""
    match = archive.match
    game = rules_of(match.game, match.rules)
    return history.retrace(game, match.seats.count(), match.options, archive.seed, history.unpack(archive.steps))


def final_table(archive: Archive) -> Position:
    table = history.thaw(rules_of(archive.match.game, archive.match.rules), archive.seed, archive.turn, archive.state)
    if table is None:
        *_earlier, (_step, table, _events) = retrace(archive)
    return table


def record_of(match: Match) -> MatchRecord:
    archive = archive_of(match)
    steps = history.unpack(archive.steps)
    rulings = match.rulings.values_list("ranks", "reason", "by__username", "made_at")
    return MatchRecord(
        format=records.FORMAT,
        id=match.pk,
        game=match.game,
        rules=match.rules,
        options=match.options,
        seats=[RecordSeat(name) for name in match.seats.values_list("player__username", flat=True)],
        seed=archive.seed,
        commitment=match.commitment,
        started_at=match.started_at,
        finished_at=match.finished_at,
        moves=[RecordMove(step.turn, step.seat, step.action, step.note or UNSET) for step in steps if step.action],
        result=final_table(archive).result,
        forfeits=[RecordForfeit(step.turn, step.seat, step.note) for step in steps if step.action is None],
        rulings=[MatchRuling(*ruling) for ruling in rulings],
    )
