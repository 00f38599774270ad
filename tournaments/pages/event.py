"""A tournament's public pages, one to a tab."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from accounts import names
from accounts.auth.signup_policy import may_sign_up, welcome
from accounts.models import User
from games.clocks.deadlines import SHORTEST_TURN_WITH_REST
from tournaments.log import log_of
from tournaments.models import ActKind, EntryStatus, Forecast, Round, RoundStatus, Status, Table, Tournament
from tournaments.pages import arithmetic, link_previews, listing, own_part, people, series, tables, terms, wording
from tournaments.pages.bracket import drawing_of
from tournaments.pages.log import log_lines
from tournaments.pages.standings import standings_sheet
from tournaments.policy import access, admission

STARTED = (RoundStatus.RUNNING, RoundStatus.FINISHED)
LEADERS, NEWS, ENTRANTS_PER_PAGE, ACTS_PER_PAGE = 8, 3, 100, 50
CALM, BRISK, SOONEST = 30, 5, 2  # seconds between refreshes of the page


@require_safe
def overview(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament, viewer = access.tournament_with_id(tournament_id, request.user), request.user
    frame, now = _frame(request, tournament), timezone.now()
    code = request.GET.get("invitation", "")[:100]
    address = admission.invited_address(tournament, code) if code else ""
    invitation = code if address else ""
    if address and not isinstance(viewer, User):
        welcome(request, address)
    news = log_of(tournament, None).filter(kind__in=[ActKind.ANNOUNCE, ActKind.RULE])[:NEWS]
    context = {
        "terms": terms.terms_of(tournament, frame["summary"].entrants),
        "invitation": invitation,
        "link_is_spent": bool(code) and not invitation and not tournament.is_over,
        "part": own_part.part_of(tournament, viewer, now, invitation) if isinstance(viewer, User) else None,
        "obstacle_for_strangers": admission.obstacle_for_strangers(tournament, now, invited=bool(invitation)),
        "sign_up_is_open": not isinstance(viewer, User) and may_sign_up(request),
        "news": log_lines(tournament, list(news)),
        "sheet": standings_sheet(tournament, None, viewer, per_page=LEADERS) if frame["latest"] else None,
        "following": tournament.next_edition(),
        "schedule": series.schedule_in_words(tournament),
        "offer": series.offer_for(tournament, viewer, now),
    }
    return _page(request, "overview", frame | context)


@require_safe
def entrants(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = access.tournament_with_id(tournament_id, request.user)
    entries = tournament.entries.select_related("player").exclude(status=EntryStatus.INVITED)
    if tournament.is_coming:
        entries = entries.filter(status__in=[EntryStatus.ENTERED, EntryStatus.WAITING])
        entries = entries.order_by("status", "entered_at", "pk")
    else:
        entries = entries.exclude(status=EntryStatus.WITHDRAWN, seed=None)
        entries = entries.order_by(F("seed").asc(nulls_last=True), "entered_at", "pk")
    if search := request.GET.get("q", "").strip()[:100]:
        entries = entries.filter(player__folded_name__contains=names.search_key(search))
    page = Paginator(entries, ENTRANTS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(entry, people.who(entry.player, request.user)) for entry in page]
    return _page(request, "entrants", _frame(request, tournament) | {"page": page, "rows": rows, "search": search})


@require_safe
def rounds(request: HttpRequest, tournament_id: str, stage: int = 0, number: int = 0) -> HttpResponse:
    """The latest round, or the first of those that run at once, unless one is named. Never a draft."""
    tournament = access.tournament_with_id(tournament_id, request.user)
    frame, started = _frame(request, tournament), tournament.rounds.filter(status__in=STARTED)
    shown = get_object_or_404(started, stage=stage - 1, number=number) if stage or number else frame["latest"]
    if shown and not number:
        shown = shown.together().first()
    by_stage: dict[str, list[Round]] = {}
    for one in started.only("tournament", "stage", "number"):
        by_stage.setdefault(wording.stage_name(tournament.stage_settings, one.stage), []).append(one)
    sheet = shown and tables.round_sheet(tournament, shown, request.user, request.GET.get("page"))
    return _page(request, "rounds", frame | {"sheet": sheet, "by_stage": list(by_stage.items())})


@require_safe
def table(request: HttpRequest, tournament_id: str, table_id: int) -> HttpResponse:
    tournament = access.tournament_with_id(tournament_id, request.user)
    found = get_object_or_404(Table, pk=table_id, round__tournament=tournament, round__status__in=STARTED)
    [card] = tables.table_cards(tournament, found.round, [found], request.user)
    name = wording.round_name(tournament.stage_settings, found.round.stage, found.round.number)
    return _page(request, "table", _frame(request, tournament) | {"card": card, "round_name": name})


@require_safe
def bracket(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = access.tournament_with_id(tournament_id, request.user)
    frame, stages = _frame(request, tournament), tournament.stage_settings
    brackets = [index for index, stage in enumerate(stages) if stage.is_bracket]
    if not brackets:
        raise Http404
    current = frame["latest"].stage if frame["latest"] else 0
    stage = _chosen_stage(request, brackets)
    stage = next((index for index in brackets if index >= current), brackets[-1]) if stage is None else stage
    context = {
        "drawing": drawing_of(tournament, stage, request.user, _number(request, "from")),
        "stage": stage + 1,
        "stages": [(index + 1, wording.stage_name(stages, index)) for index in brackets],
        "words": wording.stage_in_words(stages[stage]),
    }
    return _page(request, "bracket", frame | context)


@require_safe
def standings(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = access.tournament_with_id(tournament_id, request.user)
    frame, stages = _frame(request, tournament), terms.stage_terms(tournament)
    begun = list(range(frame["latest"].stage + 1)) if frame["latest"] else []
    stage = _chosen_stage(request, begun)
    context = {
        "sheet": standings_sheet(tournament, stage, request.user, request.GET.get("page")) if begun else None,
        "stage": None if stage is None else stage + 1,
        "stages": [(index + 1, stages[index].name) for index in begun],
        "explained": stages if stage is None else [stages[stage]],
        "runs": Forecast.objects.filter(pk=tournament.pk).values_list("runs", flat=True).first(),
    }
    return _page(request, "standings", frame | context)


@require_safe
def entrant(request: HttpRequest, tournament_id: str, entry_id: int) -> HttpResponse:
    tournament = access.tournament_with_id(tournament_id, request.user)
    entry = get_object_or_404(tournament.entries.select_related("player"), pk=entry_id)
    if not tournament.started_at or not (account := arithmetic.account_of(tournament, entry.pk, request.user)):
        raise Http404
    context = {"entry": entry, "who": people.who(entry.player, request.user), "account": account}
    return _page(request, "entrant", _frame(request, tournament) | context)


@require_safe
def log(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """The public log, even for a manager: the organiser's pages have the rest."""
    tournament = access.tournament_with_id(tournament_id, request.user)
    page = Paginator(log_of(tournament, None), ACTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "lines": log_lines(tournament, list(page))}
    return _page(request, "log", _frame(request, tournament) | context)


def _page(request: HttpRequest, tab: str, context: dict[str, Any]) -> HttpResponse:
    response = render(request, f"tournaments/{tab}.html", context | {"tab": tab})
    add_never_cache_headers(response)
    return response


def _frame(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    now, stages = timezone.now(), tournament.stage_settings
    latest = tournament.rounds.filter(status__in=STARTED).last()
    if tournament.status == Status.REGISTRATION:
        refresh = max(SOONEST, min(CALM, int((tournament.starts_at - now).total_seconds()) + 1))
    else:
        refresh = BRISK if tournament.in_person or tournament.per_turn < SHORTEST_TURN_WITH_REST else CALM
    [summary] = listing.summaries([tournament], request.user, now)
    return {
        "tournament": tournament,
        "summary": summary,
        "link_preview": link_previews.of_event(summary),
        "latest": latest,
        "latest_name": latest and wording.name_of_rounds_together(stages, latest.stage, latest.number),
        "has_bracket": any(stage.is_bracket for stage in stages),
        "may_manage": access.may_manage(request.user, tournament),
        "refresh": refresh if tournament.status in (Status.REGISTRATION, Status.RUNNING) else None,
    }


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 9 else 0


def _chosen_stage(request: HttpRequest, offered: list[int]) -> int | None:
    """From 0, although the address counts from 1."""
    if not request.GET.get("stage"):
        return None
    if (stage := _number(request, "stage") - 1) not in offered:
        raise Http404
    return stage
