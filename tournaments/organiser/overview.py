"""A tournament's own screen: where it stands, what it waits for, and what can be done about it."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.models import User
from foundation.text.wording import duration, roughly
from games.boards import presenter_of
from games.models import Seat
from tournaments import log
from tournaments.actions.acts import ORGANISER_ACTS, undoing
from tournaments.formats import Stage
from tournaments.models import ActKind, EntryStatus, Fixture, Round, Tournament
from tournaments.organiser.fields import new_key
from tournaments.organiser.matches import match_name
from tournaments.organiser.permissions import for_its_manager, user_of
from tournaments.pages import bracket, standings, tables, wording
from tournaments.pages.log import log_lines
from tournaments.queries import holdups, pause_ends, real_tables

WAITS_AT_FIRST = 6
REFRESH_SECONDS = {"start": 30, "tables": 15, "director": 2}
IN_THE_ROOM_SECONDS = 5
LEADERS = 10
ACTS_PER_PAGE = 50


@for_its_manager
def event(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    latest = tournament.rounds.latest_started()
    context: dict[str, Any] = {"tournament": tournament, "tab": "event", "round": latest, "key": new_key()}
    context["offers"] = _offers(tournament)
    if tournament.in_person:
        context["disputes"] = real_tables.open_disputes(Tournament.objects.filter(pk=tournament.pk))
    context |= _facts(tournament) | _hold_up(request, tournament, latest)
    return render(
        request, "tournaments/organiser/event.html", context | (_play(request, tournament, latest) if latest else {})
    )


def _offers(tournament: Tournament) -> list[dict[str, Any]]:
    """A button for each act that the overview offers now, the grave ones last."""
    offers = []
    for act in sorted(ORGANISER_ACTS.values(), key=lambda act: act.declared.is_grave):
        if act.declared.offered and act.declared.offered(tournament):
            offers.append({"slug": act.slug, "title": act.declared.wording.title, "is_grave": act.declared.is_grave})
    return offers


def _facts(tournament: Tournament) -> dict[str, Any]:
    invited = tournament.entries.filter(status=EntryStatus.INVITED).count()
    return {
        "game": presenter_of(tournament.game).name,
        "format": wording.format_name(tournament.stage_settings),
        "clock": duration(tournament.per_turn),
        "entered": tournament.entries.entered().count(),
        "invited": invited + tournament.invitations.filter(used_by=None).count(),
        "link": settings.SITE_URL + tournament.get_absolute_url(),
    }


def _hold_up(request: HttpRequest, tournament: Tournament, latest: Round | None) -> dict[str, Any]:
    now, shown = timezone.now(), None if "all" in request.GET else WAITS_AT_FIRST
    held = holdups.holdups_of(tournament, now)
    longest_pause = pause_ends.longest_pause(tournament)
    waits = _waits(tournament.stage_settings[latest.stage], held, user_of(request), now) if latest else []
    return {
        "held": held,
        "longest_pause": longest_pause and duration(int(longest_pause.total_seconds())),
        "held_for": held.since and roughly(max(1, (now - held.since).total_seconds())),
        "waits": waits[:shown],
        "more_waits": len(waits) - len(waits[:shown]),
        "refresh": _seconds_to_refresh(tournament, held),
        "draft": tournament.rounds.draft(),
        "extensions": _extensions(tournament) if held.open_matches else [],
    }


def _seconds_to_refresh(tournament: Tournament, held: holdups.Holdups) -> int | None:
    if tournament.in_person and held.waiting_for in ("start", "tables"):
        return IN_THE_ROOM_SECONDS
    return REFRESH_SECONDS.get(held.waiting_for or "")


def _play(request: HttpRequest, tournament: Tournament, latest: Round) -> dict[str, Any]:
    """The bracket or the latest round's tables, and the top of the standings. Rounds at once have too many tables."""
    drawing, over = bracket.drawing_of(tournament, latest.stage, request.user), tournament.is_over
    shown: dict[str, Any] = {"drawing": drawing}
    if not drawing and not over and not latest.at_once:
        shown["tables"] = tables.round_sheet(tournament, latest, request.user, request.GET.get("page"))
    if not drawing or over:
        stage = None if over else latest.stage
        shown["standings"] = standings.standings_sheet(tournament, stage, request.user, per_page=LEADERS)
    return shown


def _waits(stage: Stage, held: holdups.Holdups, user: User, now: datetime) -> list[dict[str, Any]]:
    fixtures = Fixture.objects.select_related("table").in_bulk([match.match for match in held.matches])
    seats = Seat.objects.filter(match__in=list(fixtures))
    own = set((seats.filter(player=user) | seats.filter(player__owner=user)).values_list("match", flat=True))
    return [
        {
            "match": match,
            "name": wording.with_round(stage, match.round, match_name(stage, fixtures[match.match])),
            "has_own_pause": fixtures[match.match].table.paused_at is not None,
            "may_rule": user.is_superuser or match.match not in own,
            "players": [(one, roughly(max(1, one.seconds)), _left(one, match, now)) for one in match.awaited],
        }
        for match in held.matches
    ]


def _left(player: holdups.AwaitedPlayer, match: holdups.OpenMatch, now: datetime) -> str:
    return roughly(max(1, (player.deadline - (match.paused_at or now)).total_seconds())) if player.deadline else ""


def _extensions(tournament: Tournament) -> list[tuple[int, str]]:
    standing = undoing.still_reversible(tournament)
    return [(act.pk, duration(act.details["seconds"])) for act in standing if act.kind == ActKind.EXTEND]


@for_its_manager
def history(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    page = Paginator(log.log_of(tournament, request.user), ACTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"tournament": tournament, "tab": "log", "page": page, "lines": log_lines(tournament, list(page))}
    return render(
        request, "tournaments/organiser/log.html", context | {"reversible": undoing.still_reversible(tournament)}
    )
