"""Reporting and disputing the result of a match with real cards, and logging a casual game."""

from django.utils import timezone
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http.endpoints import Reply, endpoint
from games.models import Match
from games.play import casual_games, reports
from games.queries import match_state
from games.queries.schemas import MatchState
from tournaments.actions import reporting, rulings
from tournaments.api.requests import Reasoned, intent_of


class NewReport(Struct, kw_only=True):
    """`scores` or `ranks` or both, each with one number for each seat."""

    scores: list[int] | None = None
    ranks: list[int] | None = None


class NewCasualGame(NewReport, kw_only=True):
    """`seats` are the players' names, the caller's among them."""

    game: str
    seats: list[str]
    rated: bool = True


class SentReport(Struct):
    by: str
    ranks: list[int]
    scores: list[int] | None


class ReportedMatch(MatchState, kw_only=True):
    """`disputed`: its reports differ and none stands yet, or a player's objection to its result awaits an answer."""

    reports: list[SentReport]
    disputed: bool


def _match_to_report(request: Request, match_id: str) -> Match:
    match = match_state.match_with_id(match_id)
    reporting.check_may_report(caller(request), match)
    return match


def _own_match(request: Request, match_id: str) -> Match:
    match = match_state.match_with_id(match_id)
    reports.check_seated(match, caller(request))
    return match


def _match_to_rule(request: Request, match_id: str) -> Match:
    match = match_state.match_with_id(match_id)
    rulings.check_may_rule(caller(request), match)
    return match


def _reported(request: Request, match: Match) -> ReportedMatch:
    state = match_state.state_of(match.pk, request.user.pk)
    sent = list(match.reports.select_related("by"))
    if state.ending:
        disputed = match.disputes.filter(settled_at=None).exists()
    else:
        disputed = reports.disagree(sent, list(match.seats.all()))
    listed = [SentReport(report.by.username, report.ranks, report.scores) for report in sent]
    return ReportedMatch(**asdict(state), reports=listed, disputed=disputed)


class ReportView(APIView):
    @endpoint("The reports on a match with real cards", find=_match_to_report)
    def get(self, request: Request, match: Match) -> ReportedMatch:
        return _reported(request, match)

    @endpoint("Report the result of a match with real cards", find=_match_to_report, idempotency_key=True)
    def post(self, request: Request, match: Match, body: NewReport) -> ReportedMatch:
        reporting.report(match, intent_of(request), body.ranks, body.scores)
        return _reported(request, match)


class DisputeView(APIView):
    @endpoint("Dispute a reported result", find=_own_match)
    def post(self, request: Request, match: Match, body: Reasoned) -> ReportedMatch:
        reporting.dispute(match, intent_of(request, body.reason))
        return _reported(request, match)


class UpholdView(APIView):
    @endpoint("Let a disputed result stand", find=_match_to_rule, idempotency_key=True)
    def post(self, request: Request, match: Match, body: Reasoned) -> ReportedMatch:
        reporting.uphold(match, intent_of(request, body.reason))
        return _reported(request, match)


class CasualGamesView(APIView):
    @endpoint("Log a casual game with real cards", statuses=(201, 200), idempotency_key=True)
    def post(self, request: Request, body: NewCasualGame) -> Reply[ReportedMatch]:
        key = request.headers.get("Idempotency-Key", "")
        match, is_new = casual_games.log_game(
            caller(request), body.game, body.seats, body.ranks, body.scores, timezone.now(), rated=body.rated, key=key
        )
        return Reply(_reported(request, match), 201 if is_new else 200)
