"""Ruling on a match, or previewing the ruling."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http import long_poll
from foundation.http.endpoints import endpoint
from foundation.refusals import Refusal
from games.models import Match
from games.queries import match_state
from games.queries.schemas import MatchState
from ratings.ledger import preview
from tournaments.actions import rulings
from tournaments.actions.ruling_effects import Later, RulingEffects
from tournaments.api.requests import DryRun, Reasoned, intent_of

WAIT_FOR_RATINGS = 25  # seconds


class NewRuling(Reasoned, kw_only=True):
    """Either `ranks`, one for each seat, or `void`. `later` says what becomes of later tables that depend on it."""

    ranks: list[int] | None = None
    scores: Annotated[list[int] | None, Meta(description="With `ranks`, for a match with real cards.")] = None
    void: bool = False
    later: Later | None = None
    whole_table: Annotated[bool, Meta(description="Give each player that rank in every match of the table.")] = False


class RuledMatch(MatchState, kw_only=True):
    """After a dry run, the match is as it was."""

    effects: RulingEffects


def _match_to_rule(request: Request, match_id: str) -> Match:
    match = match_state.match_with_id(match_id)
    rulings.check_may_rule(caller(request), match)
    return match


class RulingView(APIView):
    @endpoint("Set a match's ranks, or void it", find=_match_to_rule, idempotency_key=True)
    def post(self, request: Request, match: Match, query: DryRun, body: NewRuling) -> RuledMatch:
        if body.void == (body.ranks is not None):
            raise Refusal(400, "invalid", "Give either `ranks`, one for each seat, or `void` as true.")
        if query.dry_run:
            effects = rulings.preview(
                match.pk, caller(request), body.ranks, body.later, scores=body.scores, whole_table=body.whole_table
            )
            if effects.ratings_progress is not None:
                long_poll.hold(request, [preview.FINISHED], WAIT_FOR_RATINGS)
        else:
            effects = rulings.rule(
                match.pk,
                intent_of(request, body.reason),
                body.ranks,
                body.later,
                whole_table=body.whole_table,
                scores=body.scores,
            )
        return RuledMatch(**asdict(match_state.state_of(match.pk, request.user.pk)), effects=effects)
