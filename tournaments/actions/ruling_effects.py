"""What a ruling would do to a tournament, worked out on its snapshot. Nothing here writes."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tournaments import formats
from tournaments.models import Fixture, Round, Status
from tournaments.queries.snapshots import Snapshot

MOST_SHOWN = 100

Later = Literal["keep", "redraw"]


class StandingChange(Struct):
    player: str
    rank_before: int
    rank_after: int
    points_before: float
    points_after: float


class BracketChange(Struct):
    """A table not yet drawn. A null is a seat whose player is not known."""

    stage: int
    slot: str
    before: list[str | None]
    after: list[str | None]


class AffectedRound(Struct):
    """`cut`: others would have reached its stage. `bracket`: others would sit at `slots`. `pairing`: the same players
    would have been paired otherwise, so it is still sound. `extra`: it was never played, and now would be."""

    stage: int
    number: int
    kind: Literal["cut", "bracket", "pairing", "extra"]
    slots: list[str] = []
    leaving: list[str] = []
    joining: list[str] = []


class RatingShift(Struct):
    player: str
    before: float | None
    after: float | None


class RulingEffects(Struct, kw_only=True):
    """Stages count from 1. Each list of changes holds the first 100 at most."""

    series: list[StandingChange] = []  # at a table of several matches: places and match points so far
    open_in_series: int = 0  # the table's other matches still being played; it counts in the standings after them
    standings: list[StandingChange] = []
    stage_standings: list[StandingChange] = []  # of the match's own stage, once a later one has begun
    bracket: list[BracketChange] = []
    later_rounds: list[AffectedRound] = []
    needs_choice: bool = False  # the ruling must say `later`: keep or redraw
    redraw_voids: int = 0  # matches
    redraws_draft: bool = False
    ratings: list[RatingShift] = []  # only in a preview, and only from this match


def with_ruling(snapshot: Snapshot, fixture: Fixture, ranks: Sequence[int] | None) -> formats.Event:
    def ruled(table: formats.Pairing) -> formats.Pairing:
        matches, at = list(table.matches), fixture.number - 1
        matches[at] = replace(matches[at], ranks=None if ranks is None else tuple(ranks), void=ranks is None)
        return replace(table, matches=tuple(matches))

    rounds = []
    for stored, played in zip(snapshot.rounds, snapshot.event.rounds, strict=True):
        tables = zip(snapshot.tables[stored.pk], played.tables, strict=True)
        rounds.append(replace(played, tables=tuple(ruled(t) if row.pk == fixture.table_id else t for row, t in tables)))
    return replace(snapshot.event, rounds=tuple(rounds))


def affected_rounds(snapshot: Snapshot, after: formats.Event) -> list[AffectedRound]:
    def named(entry_ids: Iterable[int]) -> list[str]:
        return [snapshot.name_of(entry_id) for entry_id in entry_ids]

    affected = [
        AffectedRound(one.stage + 1, one.number, one.kind, list(one.slots), named(one.leaving), named(one.joining))
        for one in formats.knock_on(snapshot.event, after)
    ]
    ended = snapshot.tournament.status == Status.FINISHED and after != snapshot.event
    if ended and isinstance(extra := formats.next_round(after), formats.Round):
        affected.append(AffectedRound(extra.stage + 1, extra.number, "extra", joining=named(extra.present)))
    return affected


def rounds_to_redraw(snapshot: Snapshot, affected: Sequence[AffectedRound]) -> list[Round]:
    """From the first that is unsound; where all are sound, from the first that would differ."""
    unsound = [one for one in affected if one.kind != "pairing"] or affected
    if not unsound:
        return []
    return [one for one in snapshot.rounds if (one.stage + 1, one.number) >= (unsound[0].stage, unsound[0].number)]


def effects_of(snapshot: Snapshot, fixture: Fixture, ranks: Sequence[int] | None, later: Later | None) -> RulingEffects:
    before, ruled, stage = snapshot.event, with_ruling(snapshot, fixture, ranks), fixture.round.stage
    cancelled = snapshot.tournament.status == Status.CANCELLED
    affected = [] if cancelled else affected_rounds(snapshot, ruled)
    doomed = rounds_to_redraw(snapshot, affected)
    after = replace(ruled, rounds=ruled.rounds[: len(ruled.rounds) - len(doomed)]) if later == "redraw" else ruled
    gone_on = bool(before.rounds) and before.rounds[-1].stage > stage
    was, table = (_table_of(snapshot, event, fixture) for event in (before, ruled))
    return RulingEffects(
        series=_series_changes(snapshot, stage, was, table),
        open_in_series=sum(not match.is_over for match in table.matches),
        standings=_standing_changes(snapshot, after, None),
        stage_standings=_standing_changes(snapshot, after, stage) if gone_on else [],
        bracket=_bracket_changes(snapshot, after, stage),
        later_rounds=affected,
        needs_choice=any(one.kind != "pairing" for one in affected),
        redraw_voids=sum(len(snapshot.matches[table.pk]) for one in doomed for table in snapshot.tables[one.pk]),
        redraws_draft=snapshot.draft is not None,
    )


def _table_of(snapshot: Snapshot, event: formats.Event, fixture: Fixture) -> formats.Pairing:
    """An empty one if its round was voided and drawn again."""
    for stored, played in zip(snapshot.rounds, event.rounds, strict=True):
        if stored.pk == fixture.round_id:
            return played.tables[fixture.table.number - 1]
    return formats.Pairing((), "")


def _series_changes(
    snapshot: Snapshot, stage: int, was: formats.Pairing, table: formats.Pairing
) -> list[StandingChange]:
    if len(table.matches) < 2:
        return []
    before = {one.player: one for one in formats.table_result(snapshot.event, stage, was)}
    return [
        StandingChange(snapshot.name_of(new.player), old.rank, new.rank, old.match_points, new.match_points)
        for new in formats.table_result(snapshot.event, stage, table)
        if (old := before[new.player])
    ]


def _standing_changes(snapshot: Snapshot, after: formats.Event, stage: int | None) -> list[StandingChange]:
    was = {row.player: row for row in formats.standings(snapshot.event, stage)}
    changes = [
        StandingChange(snapshot.name_of(row.player), old.rank, row.rank, old.points, row.points)
        for row in formats.standings(after, stage)
        if (old := was.get(row.player)) and (old.rank, old.points) != (row.rank, row.points)
    ]
    # Those whose points change come first, so that a long list does not crowd them out.
    shown = sorted(changes, key=lambda change: change.points_before == change.points_after)[:MOST_SHOWN]
    return sorted(shown, key=lambda change: change.rank_after)


def _bracket_changes(snapshot: Snapshot, after: formats.Event, first_stage: int) -> list[BracketChange]:
    def named(players: Iterable[int | None]) -> list[str | None]:
        return [None if player is None else snapshot.name_of(player) for player in players]

    changes = []
    current = snapshot.rounds[-1].stage if snapshot.rounds else 0
    for stage in range(first_stage, min(current + 2, len(after.stages))):
        was = {table.slot: table.players for table in formats.bracket(snapshot.event, stage)}
        changes += [
            BracketChange(stage + 1, table.slot, named(was.get(table.slot, ())), named(table.players))
            for table in formats.bracket(after, stage)
            if set(table.players) != set(was.get(table.slot, ()))
        ]
    return changes[:MOST_SHOWN]
