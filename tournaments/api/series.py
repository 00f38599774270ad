"""A repeating tournament as a whole, and entering all its editions."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller, viewer
from foundation.http import json_api
from foundation.http.endpoints import endpoint
from foundation.http.json_api import Page
from tournaments.actions.entering import regulars
from tournaments.api.requests import intent_of
from tournaments.models import Tournament
from tournaments.queries import series


class SeriesState(Struct):
    """`next` is the edition that has yet to start. `regular` says whether the caller enters every edition."""

    id: str
    name: str
    repeat: str | None
    editions: int
    next: str | None
    regular: bool


class EditionState(Struct):
    edition: int
    tournament: str
    starts_at: datetime
    status: str
    winners: list[str]


def latest(request: Request, recurrence_id: str) -> Tournament:
    return series.latest_edition(recurrence_id)


def state_of(request: Request, edition: Tournament) -> SeriesState:
    return SeriesState(
        id=edition.recurrence_id or "",
        name=edition.name,
        repeat=edition.repeat or None,
        editions=edition.edition or 0,
        next=edition.pk if edition.is_coming else None,
        regular=series.regular_of(edition, viewer(request)) is not None,
    )


def edition_states(editions: Sequence[Tournament]) -> list[EditionState]:
    winners = series.winners_of(editions)
    states = []
    for one in editions:
        names = [winner.username for winner in winners[one.pk]]
        states.append(EditionState(one.edition or 0, one.pk, one.starts_at, one.status, names))
    return states


class SeriesView(APIView):
    @endpoint("A repeating tournament", find=latest)
    def get(self, request: Request, edition: Tournament) -> SeriesState:
        return state_of(request, edition)


class EditionsView(APIView):
    @endpoint("Its editions and their winners, latest first", find=latest)
    def get(self, request: Request, edition: Tournament) -> Page[EditionState]:
        return json_api.paged(request, series.editions_of(edition.recurrence_id or ""), edition_states)


class RegularView(APIView):
    @endpoint("Enter the next edition and every later one, until I miss two in a row", find=latest)
    def put(self, request: Request, edition: Tournament) -> SeriesState:
        regulars.enter_every_edition(edition, intent_of(request))
        return state_of(request, edition)

    @endpoint("Stop entering every edition", find=latest)
    def delete(self, request: Request, edition: Tournament) -> None:
        regulars.stop(edition, caller(request))
