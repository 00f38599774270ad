"""Reading how a tournament stands."""

from typing import Annotated

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Meta, Struct
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import viewer
from foundation.http import json_api
from tournaments import log
from tournaments.api.requests import csv_response, found, managed
from tournaments.queries import exports, holdups, schemas, standings

STAGE = OpenApiParameter("stage", int, description="One stage's table, counting from 1, instead of the tournament's.")
CSV = {(200, "text/csv"): str}


class StageQuery(Struct):
    stage: Annotated[int, Meta(ge=1)] | None = None


def _stage(request: Request) -> int | None:
    stage = json_api.read_query(request, StageQuery).stage
    return stage - 1 if stage else None


class RoundsView(APIView):
    @extend_schema(
        summary="Rounds so far", parameters=[json_api.PAGE_PARAMETER], responses=json_api.page_of(schemas.RoundState)
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        tournament = found(request, id)
        rounds = schemas.rounds_seen_by(tournament, viewer(request))
        return json_api.paged(request, rounds, lambda page: schemas.round_states(tournament, page))


class StandingsView(APIView):
    @extend_schema(
        summary="Standings, best first",
        parameters=[STAGE, json_api.PAGE_PARAMETER],
        responses=json_api.page_of(schemas.StandingState),
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        tournament = found(request, id)
        rows = standings.standings_of(tournament, _stage(request))
        return json_api.paged(request, rows, lambda page: schemas.standing_states(tournament, page))


class StandingsFileView(APIView):
    @extend_schema(
        summary="Standings as CSV", operation_id="tournaments_standings_csv", parameters=[STAGE], responses=CSV
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        tournament = found(request, id)
        return csv_response(exports.standings_csv(tournament, _stage(request)), f"standings-{tournament.pk}.csv")


class ResultsView(APIView):
    @extend_schema(
        summary="Every seat of every finished match",
        parameters=[json_api.PAGE_PARAMETER],
        responses=json_api.page_of(exports.SeatResult),
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        return json_api.paged(request, exports.result_rows(found(request, id)), exports.as_results)


class ResultsFileView(APIView):
    @extend_schema(summary="Results as CSV", operation_id="tournaments_results_csv", responses=CSV)
    def get(self, request: Request, id: str) -> HttpResponse:
        tournament = found(request, id)
        return csv_response(exports.results_csv(tournament), f"results-{tournament.pk}.csv")


class LogView(APIView):
    @extend_schema(
        summary="Who did what and why, newest first",
        parameters=[json_api.PAGE_PARAMETER],
        responses=json_api.page_of(schemas.ActState),
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        acts = log.log_of(found(request, id), viewer(request))
        return json_api.paged(request, acts, lambda page: [schemas.act_state(act) for act in page])


class HoldupsView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="What the tournament is waiting for", responses=holdups.Holdups)
    def get(self, request: Request, id: str) -> HttpResponse:
        return json_api.json_response(holdups.holdups_of(managed(request, id), timezone.now()))
