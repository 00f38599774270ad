"""Printouts for an event in person: who sits where in the latest round, and a score slip for each match."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from foundation.text.qr_codes import qr_code
from games.boards import presenter_of
from tournaments.models import Round, Tournament
from tournaments.organiser.matches import match_name
from tournaments.organiser.permissions import for_its_manager
from tournaments.pages.in_person import room


@for_its_manager
def seating(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    played = _latest_round(tournament)
    placements = room.seating_of(played, room.cards_of(tournament, played, None), None)
    return _page(request, "seating", tournament, played, {"seating": placements, "code": room.door_code(tournament)})


@for_its_manager
def slips(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    played = _latest_round(tournament)
    stage = tournament.stage_settings[played.stage]
    fixtures = played.fixtures.filter(table__number__lte=room.MOST_TABLES).order_by("table__number", "number")
    printed = []
    for fixture in fixtures.select_related("table", "match").prefetch_related("match__seats__player"):
        code = qr_code(reverse("report", args=[fixture.pk]))
        printed.append({"name": match_name(stage, fixture), "seats": fixture.match.seats.all(), "code": code})
    return _page(request, "slips", tournament, played, {"slips": printed, "presenter": presenter_of(tournament.game)})


def _latest_round(tournament: Tournament) -> Round:
    played = tournament.rounds.latest_started()
    if played is None or not tournament.in_person:
        raise Http404
    return played


def _page(
    request: HttpRequest, name: str, tournament: Tournament, played: Round, context: dict[str, Any]
) -> HttpResponse:
    context |= {"tournament": tournament, "round_name": room.round_title(tournament, played)}
    return render(request, f"tournaments/in_person/{name}.html", context)
