"""What a ruling would do to a tournament, worked out on its snapshot. Nothing here writes."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.play.rulings import seats_if_stopped
from tournaments import formats
from tournaments.models import Fixture, Round, Status
from tournaments.queries import duplicates
from tournaments.queries.snapshots import Snapshot

MOST_SHOWN = 100

Later = Literal["keep", "redraw"]
RanksByMatch = Mapping[str, Sequence[int] | None]  # of one table's matches; None voids the match
Scores = Sequence[int] | None  # of the match ruled on, if it was played with real cards; None keeps them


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
    ratings: list[RatingShift] = []  # only in a preview; it counts the matches that a redraw voids
    ratings_progress: int | None = None  # in percent, while a worker is still working out `ratings`


def with_ruling(
    snapshot: Snapshot, fixture: Fixture, ranks_by_match: RanksByMatch, scores: Scores = None
) -> formats.Event:
    table = _table_of(snapshot, snapshot.event, fixture)
    matches = []
    for match_id, match in zip(snapshot.matches[fixture.table_id], table.matches, strict=True):
        if match_id not in ranks_by_match:
            matches.append(match)
        elif ranks := ranks_by_match[match_id]:
            matches.append(_with_ranks(match, match_id, ranks, scores if match_id == fixture.pk else None))
        else:
            matches.append(replace(match, ranks=None, void=True))
    rounds = list(snapshot.event.rounds)
    position = _position_of(snapshot, fixture)
    tables = list(rounds[position].tables)
    tables[fixture.table.number - 1] = replace(table, matches=tuple(matches))
    rounds[position] = replace(rounds[position], tables=tuple(tables))
    return replace(snapshot.event, rounds=tuple(rounds))


def _with_ranks(match: formats.Match, match_id: str, ranks: Sequence[int], scores: Scores) -> formats.Match:
    if match.ranks is None:  # of an open or void match, the snapshot holds nothing that splits equal ranks
        seats = seats_if_stopped(match_id)
        match = replace(
            match,
            scores=tuple(seat.score or 0 for seat in seats),
            tiebreaks=tuple(seat.tiebreak or 0 for seat in seats),
            forfeits=tuple(player for player, seat in zip(match.players, seats, strict=True) if seat.forfeit),
        )
    return replace(match, ranks=tuple(ranks), scores=tuple(scores or match.scores), void=False, unfinished=False)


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


def matches_in(snapshot: Snapshot, rounds: Sequence[Round]) -> list[str]:
    tables = [table for played in rounds for table in snapshot.tables[played.pk]]
    return [match_id for table in tables for match_id in snapshot.matches[table.pk]]


def effects_of(
    snapshot: Snapshot, fixture: Fixture, ranks_by_match: RanksByMatch, later: Later | None, scores: Scores = None
) -> RulingEffects:
    before, stage = snapshot.event, fixture.round.stage
    ruled = with_ruling(snapshot, fixture, ranks_by_match, scores)
    cancelled = snapshot.tournament.status == Status.CANCELLED
    affected = [] if cancelled else affected_rounds(snapshot, ruled)
    doomed = rounds_to_redraw(snapshot, affected)
    after = ruled
    if affected and later == "redraw":
        kept = ruled.rounds[: len(ruled.rounds) - len(doomed)]
        after = _gone_on(snapshot, replace(ruled, rounds=kept, is_finished=False))
    elif snapshot.tournament.status == Status.RUNNING:
        after = _gone_on(snapshot, ruled)
    later_stage_began = before.rounds[-1].stage > stage
    was = _table_of(snapshot, before, fixture)
    table = _table_of(snapshot, ruled, fixture)
    is_series = not before.stages[stage].is_duplicate  # whose deals count one by one
    return RulingEffects(
        series=_series_changes(snapshot, stage, was, table) if is_series else [],
        open_in_series=sum(not match.is_over for match in table.matches) if is_series else 0,
        standings=_standing_changes(snapshot, after, None),
        stage_standings=_standing_changes(snapshot, after, stage) if later_stage_began else [],
        bracket=_bracket_changes(snapshot, after, stage),
        later_rounds=affected,
        needs_choice=any(one.kind != "pairing" for one in affected),
        redraw_voids=len(matches_in(snapshot, doomed)),
        redraws_draft=snapshot.draft is not None,
    )


def effects_of_voiding(snapshot: Snapshot, fixtures: Iterable[Fixture]) -> RulingEffects:
    """What voiding all these finished matches would do to the standings, if later rounds are kept."""
    event = snapshot.event
    for fixture in fixtures:
        event = with_ruling(dataclasses.replace(snapshot, event=event), fixture, {fixture.pk: None})
    cancelled = snapshot.tournament.status == Status.CANCELLED
    affected = [] if cancelled else affected_rounds(snapshot, event)
    return RulingEffects(
        standings=_standing_changes(snapshot, event, None),
        later_rounds=affected,
        needs_choice=any(one.kind != "pairing" for one in affected),
        redraws_draft=snapshot.draft is not None,
    )


def _gone_on(snapshot: Snapshot, event: formats.Event) -> formats.Event:
    """The event with the round that the director would start next. Its byes and its stage affect the standings."""
    tournament = snapshot.tournament
    if tournament.paused_at or tournament.review_rounds or event.has_open_table:
        return event
    if duplicates.waits_for_late_entrants(tournament):
        return event
    drawn = formats.next_round(event)
    if isinstance(drawn, formats.Over):
        return replace(event, is_finished=True)
    return replace(event, rounds=(*event.rounds, *formats.starting_together(event, drawn)))


def _position_of(snapshot: Snapshot, fixture: Fixture) -> int:
    return [played.pk for played in snapshot.rounds].index(fixture.round_id)


def _table_of(snapshot: Snapshot, event: formats.Event, fixture: Fixture) -> formats.Pairing:
    return event.rounds[_position_of(snapshot, fixture)].tables[fixture.table.number - 1]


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
