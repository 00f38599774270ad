"""Reading a duplicate round: whether it is still open, and the results on its deals. Nothing here writes."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from msgspec.structs import replace

from games.catalogue import LEVELS
from games.models import Ending, LiveSeat, Ruling, Seat
from games.models import Status as MatchStatus
from tournaments import formats
from tournaments.formats import duplicate
from tournaments.models import Fixture, Round, RoundDeal, Table, Tournament
from tournaments.queries import open_matches


class Finisher(NamedTuple):
    """An entrant who finished a deal, or with no match, a house bot that set its par."""

    outcome: formats.Outcome
    player_id: int | None = None
    match_id: str = ""
    level: str = ""


def running_round(tournament: Tournament) -> Round | None:
    """The duplicate round that is being played, if one is."""
    stages = [index for index, stage in enumerate(tournament.stage_settings) if stage.is_duplicate]
    return tournament.rounds.running().filter(stage__in=stages).first() if stages else None


def runs_to_its_limit(tournament: Tournament, played: Round) -> bool:
    """With late entry, somebody may still come when everyone else has finished."""
    return tournament.late_entry and played.stage == 0


def waits_for_late_entrants(tournament: Tournament) -> bool:
    played = running_round(tournament)
    return played is not None and runs_to_its_limit(tournament, played)


def awaits_par(played: Round) -> bool:
    return played.deals.exclude(wake_at=None).exists()


def closing_time(tournament: Tournament) -> datetime | None:
    """The limit of a round that waits for nothing else. Open matches and par wake the director by themselves."""
    played = running_round(tournament)
    if played is None or tournament.paused_at:
        return None
    if open_matches.open_fixtures(tournament).exists() or awaits_par(played):
        return None
    return played.ends_at


def next_deal(table: Table) -> Fixture | None:
    """The first that its player has yet to finish or resign."""
    staying = LiveSeat.objects.filter(player=table.players[0], left_at=None, match=OuterRef("pk"))
    return table.fixtures.filter(Exists(staying)).first()


def finished_seats() -> QuerySet[Seat]:
    """The entrants' seats that score: played to the end by their player, or placed by a ruling."""
    played_out = Q(match__ending=Ending.PLAYED, forfeit="")
    ruled = Exists(Ruling.objects.filter(match=OuterRef("match")))
    own = Seat.objects.filter(number=F("match__deal__in_round__seat"), match__status=MatchStatus.FINISHED)
    return own.filter(played_out | ruled).order_by()


def add_deals(
    rounds: Sequence[Round], match_ids: dict[int, list[str]], results: dict[int, list[formats.Match]]
) -> None:
    """Give the results of these duplicate rounds their deals and par. The two dicts are by table id."""
    if not rounds:
        return
    par_by_deal = {}
    for deal_id, par in RoundDeal.objects.filter(round__in=rounds).values_list("pk", "par"):
        par_by_deal[deal_id] = tuple(formats.Outcome(*par[level]) for level in LEVELS if level in par)
    finished = set(finished_seats().filter(match__fixture__round__in=rounds).values_list("match", flat=True))
    deal_of = dict(Fixture.objects.filter(round__in=rounds).values_list("pk", "match__deal"))
    for table_id, its_ids in match_ids.items():
        for position, match_id in enumerate(its_ids):
            if its_deal := deal_of.get(match_id):
                match = results[table_id][position]
                unfinished = match.ranks is not None and match_id not in finished
                results[table_id][position] = replace(
                    match, deal=its_deal, par=par_by_deal[its_deal], unfinished=unfinished
                )


def finishers_of(deal: RoundDeal) -> list[Finisher]:
    """Best first. Among equals, entrants come before par."""
    seats = finished_seats().filter(match__deal=deal.pk).order_by("pk")
    finishers = []
    for rank, score, player_id, match_id in seats.values_list("rank", "score", "player", "match"):
        finishers.append(Finisher(formats.Outcome(rank or 0, score or 0), player_id, match_id))
    for level in reversed(LEVELS):
        if level in deal.par:
            finishers.append(Finisher(formats.Outcome(*deal.par[level]), level=level))
    return sorted(finishers, key=lambda finisher: duplicate.merit(finisher.outcome), reverse=True)
