"""A table's result sheet: reporting, agreeing, confirming and disputing, from a phone."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import Kind, User
from foundation.refusals import Refusal
from games.boards import presenter_of
from games.models import Match, Report, Seat, Status
from games.pages import link_previews
from games.pages.sheet_form import SheetForm
from games.play import casual_games, reports
from games.play.result_sheets import Sheet
from games.queries.match_state import match_with_id, state_of
from games.setup import friendlies
from tournaments.actions import reporting, rulings
from tournaments.log import Intent
from tournaments.models import ActKind, Fixture
from tournaments.pages import wording

REFRESH_SECONDS = 5


@dataclass(frozen=True)
class Line:
    seat: Seat
    rank: int
    score: int | None


@dataclass(frozen=True)
class ShownReport:
    report: Report
    lines: list[Line]
    fields: list[tuple[str, int]]  # to send the same again


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def sheet_page(request: HttpRequest, match_id: str) -> HttpResponse:
    match = match_with_id(match_id)
    if match.hosted:
        return redirect(match)
    seats = list(match.seats.select_related("player"))
    if request.method != "POST":
        return _page(request, match, seats, SheetForm(None, len(seats)))
    if not isinstance(request.user, User):
        return redirect_to_login(request.path)
    form = SheetForm(request.POST, len(seats))
    try:
        _carry_out(request, match, seats, form, request.user)
    except forms.ValidationError as error:
        return _page(request, match, seats, form, error.messages[0], 422)
    except Refusal as refusal:
        return _page(request, match_with_id(match_id), seats, form, refusal.detail, refusal.status)
    return redirect("report", match.pk)


def _carry_out(request: HttpRequest, match: Match, seats: list[Seat], form: SheetForm, user: User) -> None:
    now = timezone.now()
    match request.POST.get("intent"):
        case "confirm":
            casual_games.confirm(match.pk, user, now)
        case "decline":
            friendlies.decline(match.pk, user, now)
        case "dispute":
            reporting.dispute(match, Intent(user, now, request.POST.get("reason", "")))
        case "uphold":
            reporting.uphold(match, Intent(user, now))
        case _:
            reporting.check_may_report(user, match)
            if not form.is_valid():
                raise forms.ValidationError(form.problem)
            leavers = [seat.number for seat in seats if seat.forfeit]
            reporting.report(match, Intent(user, now), *form.result_for(range(len(seats)), leavers))


def _page(
    request: HttpRequest, match: Match, seats: list[Seat], form: SheetForm, problem: str = "", status: int = 200
) -> HttpResponse:
    fixture = reporting.fixture_of(match)
    own_seat = next((seat for seat in seats if seat.player_id == request.user.pk), None)
    is_manager = reporting.manages(request.user, fixture)
    sent = list(match.reports.select_related("by")) if own_seat or is_manager else []
    may_report = is_manager or (own_seat is not None and not own_seat.forfeit)
    context: dict[str, Any] = {
        "match": match,
        "link_preview": link_previews.of_match(state_of(match.pk, None)),
        "presenter": presenter_of(match.game),
        "seats": seats,
        "own_seat": own_seat,
        "is_manager": is_manager,
        "may_report": may_report and match.status == Status.PLAYING,
        "rows": [_row(form, seat) for seat in seats],
        "problem": problem,
        "reports": [_shown(report, seats) for report in sent],
        "has_reported": any(report.by == request.user for report in sent),
        "reports_differ": reports.disagree(sent, seats),
        "has_two_voices": sum(_can_report(seat) for seat in seats) > 1,
        "refresh": REFRESH_SECONDS,
    }
    if fixture:
        context |= _place_in_event(fixture)
    if match.status == Status.FINISHED:
        context |= _standing(request, match, seats, fixture, is_manager)
    if match.is_over and not (fixture and not fixture.round.tournament.is_over):
        context["refresh"] = None
    return render(request, "tournaments/in_person/sheet.html", context, status=status)


def _row(form: SheetForm, seat: Seat) -> dict[str, Any]:
    return {"seat": seat, "place": form[f"place{seat.number}"], "score": form[f"score{seat.number}"]}


def _can_report(seat: Seat) -> bool:
    return seat.player is not None and seat.player.kind != Kind.GUEST and not seat.forfeit


def _place_in_event(fixture: Fixture) -> dict[str, Any]:
    played, stages = fixture.round, fixture.round.tournament.stage_settings
    later = fixture.table.fixtures.filter(match__status=Status.PLAYING).exclude(pk=fixture.pk)
    return {
        "fixture": fixture,
        "tournament": played.tournament,
        "round_name": wording.round_name(stages, played.stage, played.number),
        "table_name": wording.table_name(stages[played.stage], fixture.table.slot, fixture.table.number),
        "series": stages[played.stage].matches_per_table,
        "next_in_series": later.first(),
    }


def _standing(
    request: HttpRequest, match: Match, seats: list[Seat], fixture: Fixture | None, is_manager: bool
) -> dict[str, Any]:
    scores = [seat.score or 0 for seat in seats]
    sheet = Sheet([seat.rank or 0 for seat in seats], scores if any(scores) else None)
    context: dict[str, Any] = {"result": _lines(sheet, seats), "ruling": match.rulings.last()}
    if fixture is None:
        return context
    entered = fixture.round.tournament.acts.filter(kind=ActKind.REPORT, match=match).select_related("by").first()
    return context | {
        "entered": entered,
        "own_dispute": match.disputes.filter(by=request.user.pk).first() if request.user.pk else None,
        "disputes": match.disputes.filter(settled_at=None).select_related("by") if is_manager else [],
        "goes_to_staff": reporting.goes_to_staff(match, fixture),
        "may_rule": is_manager and _may_rule(request, match),
    }


def _may_rule(request: HttpRequest, match: Match) -> bool:
    assert isinstance(request.user, User)
    try:
        rulings.check_may_rule(request.user, match)
    except Refusal:
        return False
    return True


def _shown(report: Report, seats: list[Seat]) -> ShownReport:
    fields = [(f"place{seat}", rank) for seat, rank in enumerate(report.ranks)]
    fields += [(f"score{seat}", score) for seat, score in enumerate(report.scores or ())]
    return ShownReport(report, _lines(reports.sheet_of(report, seats), seats), fields)


def _lines(sheet: Sheet, seats: list[Seat]) -> list[Line]:
    """Best first."""
    lines = []
    for seat in seats:
        score = sheet.scores[seat.number] if sheet.scores else None
        lines.append(Line(seat, sheet.ranks[seat.number], score))
    return sorted(lines, key=lambda line: line.rank)
