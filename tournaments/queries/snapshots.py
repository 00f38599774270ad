"""A tournament read whole, in a fixed number of queries, and as the `Event` that the formats work on."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from games.catalogue import rules_of
from games.models import Seat
from games.models import Status as MatchStatus
from tournaments import formats
from tournaments.formats.values import Status as EntrantStatus
from tournaments.models import Adjustment, Entry, EntryStatus, Fixture, Round, RoundStatus, Status, Table, Tournament
from tournaments.queries import duplicates

_STANDING: dict[str, EntrantStatus] = {EntryStatus.ENTERED: "active", EntryStatus.DISQUALIFIED: "disqualified"}


@dataclass(frozen=True)
class Snapshot:
    """Pass `event` to `formats.standings`, `bracket` or `table_result`; its players are the keys of `entries`.

    `rounds[i]` is `event.rounds[i]`, and `tables[rounds[i].pk][j]` is `event.rounds[i].tables[j]`.
    """

    tournament: Tournament
    rounds: list[Round]  # those that have started, in order
    draft: Round | None  # for managers' eyes only
    tables: dict[int, list[Table]]  # by round id, the draft's included
    matches: dict[int, list[str]]  # match ids by table id, in the order of the series
    event: formats.Event

    @cached_property
    def entries(self) -> dict[int, Entry]:
        """Those who take part, top seed first, each with its player. Slow to load; standings do not use it."""
        stored = self.tournament.entries.select_related("player").in_bulk()
        return {entrant.id: stored[entrant.id] for entrant in self.event.entrants}

    def name_of(self, entry_id: int) -> str:
        return self.entries[entry_id].player.username


def load(tournament: Tournament) -> Snapshot:
    """Before the start, it holds those entered so far and no rounds."""
    drawn = list(tournament.rounds.exclude(status=RoundStatus.VOID))
    rounds = [one for one in drawn if one.status != RoundStatus.DRAFT]
    tables: dict[int, list[Table]] = {one.pk: [] for one in drawn}
    for table in Table.objects.filter(round__in=drawn):
        tables[table.round_id].append(table)
    match_ids, results = matches_of(Fixture.objects.filter(round__in=rounds))
    stages = tournament.stage_settings
    duplicates.add_deals([one for one in rounds if stages[one.stage].is_duplicate], match_ids, results)
    adjustments = Adjustment.objects.filter(act__tournament=tournament).order_by("pk")
    event = formats.Event(
        stages,
        _entrants(tournament),
        tuple(_round(one, tables[one.pk], results) for one in rounds),
        tuple(formats.Adjustment(one.entry_id, one.stage, one.points) for one in adjustments),
        tournament.draw_seed,
        rules_of(tournament.game).min_seats,
        tournament.scoring_version,
        _is_finished(tournament),
    )
    draft = next((one for one in drawn if one.status == RoundStatus.DRAFT), None)
    return Snapshot(tournament, rounds, draft, tables, match_ids, event)


def _is_finished(tournament: Tournament) -> bool:
    """Scoring version 1 could end with two champions who still had a table to play. They keep their places."""
    if tournament.status != Status.FINISHED:
        return False
    return tournament.scoring_version > 1 or tournament.entries.filter(place=1).count() < 2


def _entrants(tournament: Tournament) -> tuple[formats.Entrant, ...]:
    entries = tournament.entries.by_seed().values_list("pk", "status", "team", Coalesce("player__owner", "player"))
    # By what is stored, not by the caller's copy of the tournament, which may be from before the start.
    seeded = entries.filter(tournament__started_at__isnull=False, seed__isnull=False)
    rows = list(seeded or entries.filter(status=EntryStatus.ENTERED))
    households = Counter(head for *_, head in rows)

    def labels(team: str, head: int) -> tuple[str, ...]:
        return (*([f"owner:{head}"] if households[head] > 1 else []), *([f"team:{team}"] if team else []))

    return tuple(formats.Entrant(pk, _STANDING.get(status, "withdrawn"), labels(*ties)) for pk, status, *ties in rows)


def matches_of(fixtures: QuerySet[Fixture]) -> tuple[dict[int, list[str]], dict[int, list[formats.Match]]]:
    """The matches' ids and their results, each by table id and in the order of the series."""
    listed = list(fixtures.values_list("pk", "table", "entries"))  # before the seats, since more may be dealt meanwhile
    seats = defaultdict(list)
    seated = Seat.objects.filter(match__in=fixtures.values("pk"))
    for match_id, *seat in seated.values_list("match_id", "match__status", "rank", "score", "tiebreak", "forfeit"):
        seats[match_id].append(seat)
    match_ids, results = defaultdict(list), defaultdict(list)
    for match_id, table_id, entries in listed:
        match_ids[table_id].append(match_id)
        results[table_id].append(_match(tuple(entries), seats[match_id]))
    return match_ids, results


def _match(players: tuple[int, ...], seats: list[list[Any]]) -> formats.Match:
    statuses, ranks, scores, tiebreaks, forfeits = zip(*seats, strict=True)
    if statuses[0] != MatchStatus.FINISHED:
        return formats.Match(players, void=statuses[0] == MatchStatus.VOID)
    left = tuple(player for player, forfeit in zip(players, forfeits, strict=True) if forfeit)
    return formats.Match(players, ranks, scores, tiebreaks, left)


def as_drawn(draft: Round, tables: list[Table]) -> formats.Round:
    """A round that has no matches yet, with any swaps that the organiser made."""
    return _round(draft, tables, defaultdict(list))


def _round(played: Round, tables: list[Table], results: dict[int, list[formats.Match]]) -> formats.Round:
    return formats.Round(
        played.stage,
        played.number,
        tuple(formats.Pairing(tuple(one.entries), one.slot, tuple(results[one.pk]), one.advance) for one in tables),
        tuple(formats.Bye(entry_id, slot) for entry_id, slot in played.byes),
        tuple(played.field),
        tuple(played.absent),
    )
