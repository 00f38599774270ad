"""Reading how a tournament stands."""

from typing import Annotated

from django.utils import timezone
from msgspec import Meta, Struct
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import viewer
from foundation.http import json_api
from foundation.http.endpoints import CsvFile, endpoint
from foundation.http.json_api import Page
from tournaments import log
from tournaments.api.requests import found, managed
from tournaments.models import Tournament
from tournaments.queries import exports, holdups, schemas, standings


class StageQuery(Struct):
    stage: Annotated[int, Meta(description="One stage's table, from 1, instead of the tournament's.")] | None = None

    def __post_init__(self) -> None:
        # Not in `Meta`, since the released schema gives no bound and may not get tighter.
        if self.stage is not None and self.stage < 1:
            raise ValueError("`stage` counts from 1")

    @property
    def index(self) -> int | None:
        return self.stage - 1 if self.stage else None


class RoundsView(APIView):
    @endpoint("Rounds so far", find=found)
    def get(self, request: Request, tournament: Tournament) -> Page[schemas.RoundState]:
        rounds = schemas.rounds_seen_by(tournament, viewer(request))
        return json_api.paged(request, rounds, lambda page: schemas.round_states(tournament, page))


class StandingsView(APIView):
    @endpoint("Standings, best first", find=found)
    def get(self, request: Request, tournament: Tournament, query: StageQuery) -> Page[schemas.StandingState]:
        rows = standings.standings_of(tournament, query.index)
        return json_api.paged(request, rows, lambda page: schemas.standing_states(tournament, page))


class StandingsFileView(APIView):
    @endpoint("Standings as CSV", find=found, operation_id="tournaments_standings_csv")
    def get(self, request: Request, tournament: Tournament, query: StageQuery) -> CsvFile:
        return CsvFile(exports.standings_csv(tournament, query.index), f"standings-{tournament.pk}.csv")


class ResultsView(APIView):
    @endpoint("Every seat of every finished match", find=found)
    def get(self, request: Request, tournament: Tournament) -> Page[exports.SeatResult]:
        return json_api.paged(request, exports.result_rows(tournament), exports.as_results)


class ResultsFileView(APIView):
    @endpoint("Results as CSV", find=found, operation_id="tournaments_results_csv")
    def get(self, request: Request, tournament: Tournament) -> CsvFile:
        return CsvFile(exports.results_csv(tournament), f"results-{tournament.pk}.csv")


class LogView(APIView):
    @endpoint("Who did what and why, newest first", find=found)
    def get(self, request: Request, tournament: Tournament) -> Page[schemas.ActState]:
        acts = log.log_of(tournament, viewer(request))
        return json_api.paged(request, acts, lambda page: [schemas.act_state(act) for act in page])


class HoldupsView(APIView):
    permission_classes = [IsAuthenticated]

    @endpoint("What the tournament is waiting for", find=managed)
    def get(self, request: Request, tournament: Tournament) -> holdups.Holdups:
        return holdups.holdups_of(tournament, timezone.now())
