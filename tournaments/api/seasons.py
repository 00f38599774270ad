"""Seasons and their tables."""

from typing import Any

import msgspec
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import viewer
from foundation.http import json_api
from foundation.http.endpoints import CsvFile, endpoint
from foundation.http.json_api import Page
from foundation.refusals import Refusal
from tournaments.actions import seasons as actions
from tournaments.api.requests import intent_of, organisers_only
from tournaments.models import Season
from tournaments.policy import seasons as policy
from tournaments.policy.seasons import SeasonPlan
from tournaments.queries import seasons
from tournaments.queries.seasons import SeasonStanding, SeasonState


def found(request: Request, season_id: str) -> Season:
    return policy.season_with_id(season_id)


def managed(request: Request, season_id: str) -> Season:
    season = found(request, season_id)
    policy.check_manager(viewer(request), season)
    return season


def state_of(season: Season) -> SeasonState:
    return seasons.season_states([season])[0]


class SeasonsView(APIView):
    @endpoint("Seasons, newest first", operation_id="seasons_list")
    def get(self, request: Request) -> Page[SeasonState]:
        listed = Season.objects.select_related("organiser").order_by("-created_at", "pk")
        return json_api.paged(request, listed, seasons.season_states)

    @endpoint("Create a season", check=organisers_only, statuses=(201,), idempotency_key=True)
    def post(self, request: Request, body: SeasonPlan) -> SeasonState:
        return state_of(actions.create(body, intent_of(request)))


class SeasonView(APIView):
    @endpoint("A season", find=found)
    def get(self, request: Request, season: Season) -> SeasonState:
        return state_of(season)

    @endpoint(
        "Change any of the settings that it was created with",
        find=managed,
        documented_body={"application/json": {"type": "object"}},
    )
    def patch(self, request: Request, season: Season, body: dict[str, Any]) -> SeasonState:
        if unknown := body.keys() - SeasonPlan.__struct_fields__:
            raise Refusal(400, "invalid", f"A season has no setting `{min(unknown)[:40]}`.")

        def with_changes(plan: SeasonPlan) -> SeasonPlan:
            return json_api.read_value(msgspec.to_builtins(plan) | body, SeasonPlan)

        actions.amend(season, intent_of(request), with_changes)
        return state_of(season)

    @endpoint("Delete a season that has no events", find=managed)
    def delete(self, request: Request, season: Season) -> None:
        actions.delete(season, intent_of(request))


class EndView(APIView):
    """Events that have yet to start leave the season. It finishes once those that are running have."""

    @endpoint("End the season now", find=managed)
    def post(self, request: Request, season: Season) -> SeasonState:
        actions.end(season, intent_of(request))
        return state_of(season)


class StandingsView(APIView):
    @endpoint("The season's table, best first", find=found)
    def get(self, request: Request, season: Season) -> Page[SeasonStanding]:
        return json_api.paged(request, seasons.table_of(season), seasons.standing_states)


class StandingsFileView(APIView):
    @endpoint("The season's table as CSV", find=found, operation_id="seasons_standings_csv")
    def get(self, request: Request, season: Season) -> CsvFile:
        return CsvFile(seasons.standings_csv(season), f"season-{season.pk}.csv")
