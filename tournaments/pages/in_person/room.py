"""The projector page of an event in person, and the pages that lead from its QR code to a player's table."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import names
from foundation.text.qr_codes import qr_code
from tournaments.models import Round, RoundStatus, Tournament
from tournaments.pages import people, tables, wording
from tournaments.pages.people import Who
from tournaments.pages.standings import standings_sheet
from tournaments.policy import access
from tournaments.queries import open_matches, real_tables

REFRESH_SECONDS = 3
MOST_TABLES, MOST_NAMES, LEADERS = 200, 200, 16


@dataclass(frozen=True)
class RoomTable:
    card: tables.TableCard
    is_overdue: bool
    is_reported: bool
    reports_differ: bool


@dataclass(frozen=True)
class Placement:
    """Where one player is in a round."""

    who: Who
    card: tables.TableCard | None  # None for a bye
    seat: int = 0  # from 1


def event_in_person(tournament_id: str, viewer: access.Viewer) -> Tournament:
    tournament = access.tournament_with_id(tournament_id, viewer)
    if not tournament.in_person:
        raise Http404
    return tournament


def door_code(tournament: Tournament) -> str:
    """The QR code, which stays the same all night. Before the start, it leads to the page for entering."""
    return qr_code(reverse("tournaments:my_table", args=[tournament.pk]))


def cards_of(tournament: Tournament, played: Round, viewer: access.Viewer) -> list[tables.TableCard]:
    return tables.table_cards(tournament, played, list(played.tables.all()[:MOST_TABLES]), viewer)


def seating_of(played: Round, cards: list[tables.TableCard], viewer: access.Viewer) -> list[Placement]:
    """By name."""
    resting = people.by_entry([entry_id for entry_id, _slot in played.byes], viewer)
    seating = [Placement(who, None) for who in resting.values()]
    for card in cards:
        for sitter in card.sitters:
            seating.append(Placement(sitter.who, card, card.table.entries.index(sitter.entry_id) + 1))
    return sorted(seating, key=lambda placement: names.fold(placement.who.name))


def round_title(tournament: Tournament, played: Round) -> str:
    return wording.round_name(tournament.stage_settings, played.stage, played.number)


@never_cache
@require_safe
def projector(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """The page is the same for every reader, so that the organiser's own name is not highlighted on the screen."""
    tournament = event_in_person(tournament_id, request.user)
    latest = tournament.rounds.latest_started()
    context: dict[str, Any] = {"tournament": tournament, "code": door_code(tournament), "refresh": REFRESH_SECONDS}
    if latest is None:
        entered = tournament.entries.entered().select_related("player")[:MOST_NAMES]
        context["entrants"] = [people.who(entry.player, None) for entry in entered]
    else:
        per_page = MOST_NAMES if tournament.is_over else LEADERS
        context["sheet"] = standings_sheet(tournament, None, None, per_page=per_page)
    if latest and not tournament.is_over:
        context |= _round(tournament, latest, timezone.now())
    return render(request, "tournaments/in_person/projector.html", context)


def _round(tournament: Tournament, played: Round, now: datetime) -> dict[str, Any]:
    sheets = real_tables.open_sheets(tournament, now)
    overdue = {sheet.fixture.table_id for sheet in sheets if sheet.is_overdue}
    reported = {sheet.fixture.table_id for sheet in sheets if sheet.is_reported}
    differing = {sheet.fixture.table_id for sheet in sheets if sheet.reports_differ}
    shown = []
    for card in cards_of(tournament, played, None):
        table_id = card.table.pk
        shown.append(RoomTable(card, table_id in overdue, table_id in reported, table_id in differing))
    left = real_tables.time_left(tournament, played, now) if played.status == RoundStatus.RUNNING else None
    seconds = None if left is None else round(left.total_seconds())
    return {
        "round_name": round_title(tournament, played),
        "tables": shown,
        "still_out": len({sheet.fixture.table_id for sheet in sheets}),
        "byes": people.by_entry([entry_id for entry_id, _slot in played.byes], None).values(),
        "seconds_left": seconds,
        "timer": "" if seconds is None else _on_a_clock(seconds),
    }


def _on_a_clock(seconds: int) -> str:
    """The time left, in the format that timer.js uses."""
    minutes, rest = divmod(abs(seconds), 60)
    return f"{'+' if seconds < 0 else ''}{minutes}:{rest:02}"


@never_cache
@require_safe
def my_table(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """A member goes straight to their table. Anyone else, such as a guest, finds their name in a list."""
    tournament = event_in_person(tournament_id, request.user)
    latest = tournament.rounds.latest_started()
    if latest is None or tournament.is_over:
        return redirect(tournament)
    if request.user.pk:
        own = open_matches.open_fixtures(tournament).filter(match__seats__player=request.user.pk).first()
        if own:
            return redirect("report", own.pk)
        return redirect(tournament)
    context = {
        "tournament": tournament,
        "round_name": round_title(tournament, latest),
        "seating": seating_of(latest, cards_of(tournament, latest, None), None),
    }
    return render(request, "tournaments/in_person/find_table.html", context)
