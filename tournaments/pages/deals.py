"""One deal of a duplicate stage: everyone's results and, once it is published, where two players' moves differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from foundation.refusals import Refusal
from games.boards import presenter_of
from games.boards.table import names_of, players_of
from games.models import Match
from games.queries import archives, match_state
from games.queries.schemas import MatchState
from games.rules.contract import Action
from tournaments.formats import duplicate
from tournaments.models import Fixture, Level, RoundDeal, RoundStatus
from tournaments.pages import people, wording
from tournaments.policy import access
from tournaments.policy.access import Viewer
from tournaments.queries import duplicates
from tournaments.queries.duplicates import Finisher

PER_PAGE, IN_THE_PANEL = 50, 4
Moves = Sequence[tuple[int, Action]]  # one seat's, each with its turn


@dataclass(frozen=True)
class Row:
    key: str  # a match's id, or a level
    name: str  # safe HTML
    rank: int
    score: str
    points: str  # none for par
    is_own: bool


@dataclass(frozen=True)
class Step:
    """The two players' moves of one number, in words. Either may have run out."""

    own: str
    other: str
    parts_here: bool


@dataclass(frozen=True)
class Comparison:
    name: str
    steps: list[Step]
    replay_step: int | None  # the position at which their moves first differ; None if they never do


def panel_context(fixture: Fixture, state: MatchState, viewer: Viewer) -> dict[str, Any]:
    """For the match's own page: the best few, the expert and this entrant, and the way to the next deal."""
    deal = _deal_of(fixture)
    context: dict[str, Any] = {"is_own": state.seat == deal.seat}
    if context["is_own"] and (state.ending or state.seats[deal.seat].forfeit):
        context["next_deal"] = duplicates.next_deal(fixture.table)
    if not state.ending or not _may_see_results(fixture, deal, viewer):
        return context
    finishers = duplicates.finishers_of(deal)
    shown = []
    for position, finisher in enumerate(finishers):
        if position < IN_THE_PANEL or finisher.match_id == fixture.pk or finisher.level == Level.EXPERT:
            shown.append(finisher)
    return context | _results(fixture, deal, finishers, shown, viewer)


@never_cache
@require_safe
def deal_page(request: HttpRequest, tournament_id: str, match_id: str) -> HttpResponse:
    tournament = access.tournament_with_id(tournament_id, request.user)
    fixtures = Fixture.objects.filter(round__tournament=tournament, match__deal__isnull=False)
    fixture = get_object_or_404(fixtures.select_related("match", "table", "round"), pk=match_id)
    deal = _deal_of(fixture)
    if not _may_see_results(fixture, deal, request.user):
        raise Refusal(403, "deal_not_published", _("Until the stage ends, this is for the player who finished it."))
    finishers = duplicates.finishers_of(deal)
    page = Paginator(finishers, PER_PAGE).get_page(request.GET.get("page"))
    context = _results(fixture, deal, finishers, list(page), request.user) | {
        "tournament": tournament,
        "fixture": fixture,
        "series": tournament.stage_settings[fixture.round.stage].matches_per_table,
        "who": people.by_account(fixture.table.players, request.user)[fixture.table.players[0]],
        "seat": deal.seat,
        "page": page,
    }
    if deal.deal.published and (other := _other(finishers, fixture, request.GET.get("with", ""))):
        context["comparison"] = _compare(fixture.match, deal, other, request.user)
    return render(request, "tournaments/duplicate/deal.html", context)


def _deal_of(fixture: Fixture) -> RoundDeal:
    return RoundDeal.objects.select_related("deal").defer("deal__seed", "deal__bot_seed").get(deal__matches=fixture.pk)


def _may_see_results(fixture: Fixture, deal: RoundDeal, viewer: Viewer) -> bool:
    if deal.deal.published:
        return True
    if not isinstance(viewer, User) or not fixture.match.is_over:
        return False
    return access.speaks_for(viewer, User.objects.get(pk=fixture.table.players[0]))


def _results(
    fixture: Fixture, deal: RoundDeal, finishers: list[Finisher], shown: list[Finisher], viewer: Viewer
) -> dict[str, Any]:
    merits = sorted(duplicate.merit(finisher.outcome) for finisher in finishers)
    names = people.by_account([finisher.player_id for finisher in shown if finisher.player_id], viewer)
    rows = []
    for finisher in shown:
        rank, score = finisher.outcome.rank, wording.figure(finisher.outcome.score)
        if finisher.player_id is None:
            rows.append(Row(finisher.level, _name_of_par(finisher.level), rank, score, "", is_own=False))
        else:
            points = wording.figure(duplicate.points_for(deal.number, finisher.outcome, merits).points)
            is_own = finisher.match_id == fixture.pk
            rows.append(Row(finisher.match_id, names[finisher.player_id].html, rank, score, points, is_own))
    return {
        "rows": rows,
        "scores": any(finisher.match_id == fixture.pk for finisher in finishers),
        "awaits_par": not deal.par,
        "is_published": deal.deal.published,
        "is_redrawn": fixture.round.status == RoundStatus.VOID,
        "score_label": presenter_of(fixture.match.game).score_label,
    }


def _name_of_par(level: str) -> str:
    return format_html("{}", _("Par: %(level)s") % {"level": Level(level).label})


def _other(finishers: list[Finisher], fixture: Fixture, chosen: str) -> Finisher | None:
    """The one that the reader chose, or else the best."""
    others = [finisher for finisher in finishers if finisher.match_id != fixture.pk]
    for finisher in others:
        if chosen and chosen in (finisher.match_id, finisher.level):
            return finisher
    return others[0] if others else None


def _compare(match: Match, deal: RoundDeal, other: Finisher, viewer: Viewer) -> Comparison:
    own_names = list(names_of(players_of(match_state.state_of(match.pk, None), None, ())))
    other_names = own_names.copy()
    if other.player_id is None:
        other_names[deal.seat] = _name_of_par(other.level)
        other_moves: Moves = [(turn, action) for turn, action in deal.par_moves[other.level]]
    else:
        other_names[deal.seat] = people.by_account([other.player_id], viewer)[other.player_id].html
        other_moves = _moves_of(match_state.match_with_id(other.match_id), deal.seat)

    describe = presenter_of(match.game).describe
    steps, parted_in = [], None
    for own, theirs in zip_longest(_moves_of(match, deal.seat), other_moves):
        parts_here = parted_in is None and own != theirs
        if parts_here:
            parted_in = (own or theirs)[0]
        own_words = describe(own[1], own_names) if own else ""
        other_words = describe(theirs[1], other_names) if theirs else ""
        steps.append(Step(own_words, other_words, parts_here))
    return Comparison(other_names[deal.seat], steps, None if parted_in is None else parted_in - 1)


def _moves_of(match: Match, seat: int) -> Moves:
    moves = archives.record_of(match).moves
    return [(move.turn, move.action) for move in moves if move.seat == seat and not move.stand_in]
