"""Listing, creating and changing tournaments."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts import names
from accounts.auth.bearer import viewer
from foundation.http import json_api
from foundation.http.endpoints import endpoint
from foundation.http.json_api import Page
from foundation.refusals import Refusal
from tournaments.actions import creating
from tournaments.api.requests import Reasoned, found, intent_of, managed, organisers_only, state_of
from tournaments.director import starting
from tournaments.models import Tournament
from tournaments.policy import access, plans
from tournaments.policy.plans import TournamentPlan
from tournaments.queries import outlook, schemas
from tournaments.queries.schemas import TournamentState, TournamentStatus


class NewTournament(TournamentPlan, kw_only=True):
    """A draft is private, and neither takes entries nor starts until it is opened."""

    draft: bool = False


class PlanToPreview(TournamentPlan, kw_only=True):
    players: Annotated[int, Meta(ge=2, le=20_000)]


class TournamentCopy(Reasoned, kw_only=True):
    starts_at: plans.Moment
    name: str = ""
    draft: bool = False


class TournamentsQuery(Struct):
    status: TournamentStatus | None = None
    game: str | None = None
    player: Annotated[str, Meta(description="Only those in which this player is entered.")] | None = None
    season: str | None = None
    recurrence: Annotated[str, Meta(description="Only the editions of this repeating tournament.")] | None = None


class TournamentsView(APIView):
    @endpoint("Tournaments, latest start first", operation_id="tournaments_list")
    def get(self, request: Request, query: TournamentsQuery) -> Page[TournamentState]:
        listed = access.visible_to(viewer(request)).filter(day=None)
        if query.status:
            listed = listed.filter(status=query.status)
        if query.game:
            listed = listed.filter(game=query.game)
        if query.season:
            listed = listed.filter(season=query.season)
        if query.recurrence:
            listed = listed.filter(recurrence=query.recurrence)
        if query.player:
            listed = listed.filter(entries__player__folded_name=names.fold(query.player), entries__status="entered")
        listed = listed.select_related("organiser").order_by("-starts_at", "pk")
        return json_api.paged(request, listed, lambda page: schemas.tournament_states(page, viewer(request)))

    @endpoint("Create a tournament", check=organisers_only, statuses=(201,), idempotency_key=True)
    def post(self, request: Request, body: NewTournament) -> TournamentState:
        return state_of(request, creating.create(body, intent_of(request), draft=body.draft))


class PreviewView(APIView):
    @endpoint("What a tournament would be like", check=organisers_only)
    def post(self, request: Request, body: PlanToPreview) -> outlook.Outlook:
        return outlook.outlook_of(body, body.players)


class TournamentView(APIView):
    @endpoint("A tournament", find=found)
    def get(self, request: Request, tournament: Tournament) -> TournamentState:
        return state_of(request, tournament)

    @endpoint(
        "Change settings: any of those it was created with, and a reason",
        find=managed,
        idempotency_key=True,
        documented_body={"application/json": {"type": "object"}},
    )
    def patch(self, request: Request, tournament: Tournament, body: dict[str, Any]) -> TournamentState:
        reason = json_api.read_value(body.pop("reason", ""), str)
        move = json_api.read_value(body.pop("move_later_editions", False), bool)
        if unknown := body.keys() - plans.PLAN_FIELDS:
            raise Refusal(400, "invalid", f"A tournament has no setting `{min(unknown)[:40]}`.")

        def with_changes(plan: TournamentPlan) -> TournamentPlan:
            return json_api.read_value(msgspec.to_builtins(plan) | body, TournamentPlan)

        creating.amend(tournament, intent_of(request, reason), with_changes, move_later_editions=move)
        return state_of(request, tournament)


class OpenView(APIView):
    @endpoint("Open a draft for entries", find=managed)
    def post(self, request: Request, tournament: Tournament, body: Reasoned) -> TournamentState:
        creating.open_registration(tournament, intent_of(request, body.reason))
        return state_of(request, tournament)


class StartView(APIView):
    @endpoint("Start now", find=managed)
    def post(self, request: Request, tournament: Tournament, body: Reasoned) -> TournamentState:
        starting.start(tournament, intent_of(request, body.reason))
        return state_of(request, tournament)


class CloneView(APIView):
    @endpoint("Copy the settings to a new tournament", find=managed, statuses=(201,), idempotency_key=True)
    def post(self, request: Request, original: Tournament, body: TournamentCopy) -> TournamentState:
        intent = intent_of(request, body.reason)
        copy = creating.clone(original, intent, body.starts_at, name=body.name, draft=body.draft)
        return state_of(request, copy)
