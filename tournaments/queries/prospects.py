"""What may lie ahead for an entry: whether it can play again, and against whom. Nothing here writes."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from games.models import LiveSeat
from tournaments import formats
from tournaments.queries import open_matches
from tournaments.queries.snapshots import Snapshot


def can_play_again(snapshot: Snapshot, entry_id: int) -> bool:
    """Whether a round that has yet to start could seat the entry, if all went as well for it as it still can."""
    event = snapshot.event
    if not event.rounds:
        return True
    entrants = tuple(replace(one, status="active") if one.id == entry_id else one for one in event.entrants)
    event = replace(event, entrants=entrants)
    latest = event.rounds[-1]
    stage = event.stages[latest.stage]
    if not stage.is_bracket:
        if entry_id not in latest.field and (latest.stage > 0 or stage.cut):
            return False
        rounds_left = formats.rounds_left(event)
        if rounds_left[latest.stage] or event.has_open_table:
            return any(rounds_left)

    rounds = (*event.rounds[:-1], _decided(latest, entry_id, _left_at(snapshot)))
    while isinstance(drawn := formats.next_round(replace(event, rounds=rounds), quick=True), formats.Round):
        if entry_id not in drawn.field:
            return False
        for played in formats.starting_together(replace(event, rounds=rounds), drawn):
            if any(entry_id in table.players for table in played.tables):
                return True
            rounds = (*rounds, _decided(played, entry_id, {}))
    return False


def may_meet_next(snapshot: Snapshot, entry_id: int, others: Collection[int]) -> bool:
    """In a bracket: whether the entry's next table could also be the next of one of the others."""
    latest = snapshot.draft or (snapshot.rounds[-1] if snapshot.rounds else None)
    if latest is None:
        return False
    undecided = [table for table in formats.bracket(snapshot.event, latest.stage) if table.finishers is None]
    being_played = {table.slot for played in snapshot.event.rounds[-1:] for table in played.tables}

    def next_slots(player: int) -> set[str]:
        slots = {table.slot for table in undecided if player in table.players}
        playing_at = slots & being_played
        for table in undecided:
            if any(source.slot in playing_at for source in table.sources):
                slots.add(table.slot)
        return slots

    own_slots = next_slots(entry_id)
    return any(own_slots & next_slots(other) for other in others)


def _left_at(snapshot: Snapshot) -> dict[int, float]:
    """When each entry that has forfeited an open match did so."""
    match_ids = open_matches.open_fixtures(snapshot.tournament).values("match")
    seats = LiveSeat.objects.filter(match__in=match_ids, left_at__isnull=False)
    rows = seats.values_list("match__fixture__entries", "number", "left_at")
    return {entries[number]: left_at or 0 for entries, number, left_at in rows}


def _decided(played: formats.Round, favourite: int, left_at: Mapping[int, float]) -> formats.Round:
    """With every open match won by the favourite, except that those who left rank last."""
    tables = []
    for table in played.tables:
        matches = []
        for match in table.matches or [formats.Match(table.players)]:
            stayed = [player for player in match.players if player not in left_at]
            left = [player for player in match.players if player in left_at]
            order = sorted(stayed, key=lambda player: player != favourite)
            order += sorted(left, key=lambda player: -left_at[player])
            ranks = tuple(order.index(player) + 1 for player in match.players)
            matches.append(match if match.is_over else replace(match, ranks=ranks))
        tables.append(replace(table, matches=tuple(matches)))
    return replace(played, tables=tuple(tables))
