"""Ruling on a match, or previewing the ruling."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http import json_api
from foundation.refusals import Refusal
from games.queries import match_state
from games.queries.schemas import MatchState
from tournaments.actions import rulings
from tournaments.actions.ruling_effects import Later, RulingEffects
from tournaments.api.requests import DRY_RUN, KEY, Reasoned, intent_of, is_dry_run


class NewRuling(Reasoned, kw_only=True):
    """Either `ranks`, one for each seat, or `void`. `later` says what becomes of later tables that depend on it."""

    ranks: list[int] | None = None
    void: bool = False
    later: Later | None = None


class RuledMatch(MatchState, kw_only=True):
    """After a dry run, the match is as it was."""

    effects: RulingEffects


class RulingView(APIView):
    @extend_schema(
        summary="Set a match's ranks, or void it", parameters=[DRY_RUN, KEY], request=NewRuling, responses=RuledMatch
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        rulings.check_may_rule(caller(request), match_state.match_with_id(id))
        wanted = json_api.read_body(request, NewRuling)
        if wanted.void == (wanted.ranks is not None):
            raise Refusal(400, "invalid", "Give either `ranks`, one for each seat, or `void` as true.")
        if is_dry_run(request):
            effects = rulings.preview(id, caller(request), wanted.ranks, wanted.later)
        else:
            effects = rulings.rule(id, intent_of(request, wanted.reason), wanted.ranks, wanted.later)
        return json_api.json_response(RuledMatch(**asdict(match_state.state_of(id, request.user.pk)), effects=effects))
