"""Listing, creating and changing tournaments."""

from typing import Annotated, Any

import msgspec
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts import names
from accounts.auth.bearer import caller, viewer
from foundation.http import json_api
from foundation.refusals import Refusal
from tournaments.actions import creating
from tournaments.api.requests import KEY, Reasoned, found, intent_of, managed, tournament_response
from tournaments.director import starting
from tournaments.models import Status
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
    player: str | None = None


class TournamentsView(APIView):
    @extend_schema(
        summary="Tournaments, latest start first",
        operation_id="tournaments_list",
        parameters=[
            OpenApiParameter("status", str, enum=Status.values),
            OpenApiParameter("game", str),
            OpenApiParameter("player", str, description="Only those in which this player is entered."),
            json_api.PAGE_PARAMETER,
        ],
        responses=json_api.page_of(TournamentState),
    )
    def get(self, request: Request) -> HttpResponse:
        query = json_api.read_query(request, TournamentsQuery)
        wanted = {name: value for name in ("status", "game") if (value := getattr(query, name))}
        if query.player:
            wanted |= {"entries__player__folded_name": names.fold(query.player), "entries__status": "entered"}
        listed = access.visible_to(viewer(request)).filter(**wanted).select_related("organiser")
        return json_api.paged(
            request, listed.order_by("-starts_at", "pk"), lambda page: schemas.tournament_states(page, viewer(request))
        )

    @extend_schema(
        summary="Create a tournament", parameters=[KEY], request=NewTournament, responses={201: TournamentState}
    )
    def post(self, request: Request) -> HttpResponse:
        access.check_organiser(caller(request))
        wanted = json_api.read_body(request, NewTournament)
        return tournament_response(request, creating.create(wanted, intent_of(request), draft=wanted.draft), 201)


class PreviewView(APIView):
    @extend_schema(summary="What a tournament would be like", request=PlanToPreview, responses=outlook.Outlook)
    def post(self, request: Request) -> HttpResponse:
        access.check_organiser(caller(request))
        wanted = json_api.read_body(request, PlanToPreview)
        return json_api.json_response(outlook.outlook_of(wanted, wanted.players))


class TournamentView(APIView):
    @extend_schema(summary="A tournament", responses=TournamentState)
    def get(self, request: Request, id: str) -> HttpResponse:
        return tournament_response(request, found(request, id))

    @extend_schema(
        summary="Change settings: any of those it was created with, and a reason",
        parameters=[KEY],
        request={"application/json": {"type": "object"}},
        responses=TournamentState,
    )
    def patch(self, request: Request, id: str) -> HttpResponse:
        tournament, changes = managed(request, id), json_api.read_body(request, dict[str, Any])
        reason = json_api.read_value(changes.pop("reason", ""), str)
        if unknown := changes.keys() - plans.PLAN_FIELDS:
            raise Refusal(400, "invalid", f"A tournament has no setting `{min(unknown)[:40]}`.")
        plan = json_api.read_value(msgspec.to_builtins(plans.plan_of(tournament)) | changes, TournamentPlan)
        creating.edit(tournament, intent_of(request, reason), plan)
        return tournament_response(request, tournament)


class OpenView(APIView):
    @extend_schema(summary="Open a draft for entries", request=Reasoned, responses=TournamentState)
    def post(self, request: Request, id: str) -> HttpResponse:
        tournament = managed(request, id)
        creating.open_registration(tournament, intent_of(request, json_api.read_body(request, Reasoned).reason))
        return tournament_response(request, tournament)


class StartView(APIView):
    @extend_schema(summary="Start now", request=Reasoned, responses=TournamentState)
    def post(self, request: Request, id: str) -> HttpResponse:
        tournament = managed(request, id)
        starting.start(tournament, intent_of(request, json_api.read_body(request, Reasoned).reason))
        return tournament_response(request, tournament)


class CloneView(APIView):
    @extend_schema(
        summary="Copy the settings to a new tournament",
        parameters=[KEY],
        request=TournamentCopy,
        responses={201: TournamentState},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        original, wanted = managed(request, id), json_api.read_body(request, TournamentCopy)
        intent = intent_of(request, wanted.reason)
        copy = creating.clone(original, intent, wanted.starts_at, name=wanted.name, draft=wanted.draft)
        return tournament_response(request, copy, 201)
