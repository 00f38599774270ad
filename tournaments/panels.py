"""What other apps' pages say about tournaments."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, F
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.availability import vacations
from accounts.models import User
from foundation.panels import panel
from foundation.refusals import Refusal
from games.boards import presenter_of
from games.clocks.deadlines import SHORTEST_TURN_WITH_REST
from games.models import Match
from games.queries.schemas import MatchState
from games.signals import event_names_requested
from tournaments.actions import calendars, rulings
from tournaments.models import Entry, EntryStatus, Fixture, Status, Tournament
from tournaments.pages import daily, deals, listing, seasons, wording

ON_THE_HOME_PAGE, ON_A_PROFILE = 4, 10
ON_A_BOTS_PAGE = IN_THE_VACATION_FORM = 20


@receiver(event_names_requested)
def name_events(match_ids: list[str], **signal: Any) -> dict[str, str]:
    return listing.match_captions(match_ids)


@panel("daily_deal")
def daily_deal(request: HttpRequest, is_next_step: bool | None) -> str:
    context = daily.offers_for(request.user, timezone.now())
    if not is_next_step:
        context["suggested"] = None
    return render_to_string("tournaments/daily/panel.html", context, request) if context["offers"] else ""


@panel("home")
def tournaments_at_hand(request: HttpRequest, _subject: None) -> str:
    now = timezone.now()
    groups = listing.groups_of(request.user, now)
    del groups["finished"]
    sections = listing.sections_of(groups, request.user, now, ON_THE_HOME_PAGE)
    return render_to_string("tournaments/parts/sections.html", {"sections": sections}) if sections else ""


@panel("home")
def running_seasons(request: HttpRequest, _subject: None) -> str:
    running = seasons.listed().filter(finished_at=None)[:ON_THE_HOME_PAGE]
    return render_to_string("tournaments/seasons/home_panel.html", {"seasons": running}) if running else ""


@panel("match")
def place_in_tournament(request: HttpRequest, match: MatchState) -> str:
    fixtures = Fixture.objects.select_related("table", "round__tournament").defer("round__field", "round__byes")
    fixture = None if match.friendly else fixtures.filter(pk=match.id).first()
    if fixture is None:
        return ""
    played, table = fixture.round, fixture.table
    stages = played.tournament.stage_settings
    context = {
        "fixture": fixture,
        "tournament": played.tournament,
        "round_name": wording.round_name(stages, played.stage, played.number),
        "table_name": wording.table_name(stages[played.stage], table.slot, table.number),
        "series": stages[played.stage].matches_per_table,
    }
    if played.is_duplicate:
        context |= deals.panel_context(fixture, match, request.user)
        return render_to_string("tournaments/duplicate/panel.html", context | {"state": match})
    return render_to_string("tournaments/panels/match.html", context)


@panel("match")
def offer_the_sheet(request: HttpRequest, state: MatchState) -> str:
    if state.hosted or state.status == "void" or (state.ending and (state.friendly or state.seat is None)):
        return ""
    return render_to_string("tournaments/in_person/match_panel.html", {"state": state})


@panel("match")
def offer_a_ruling(request: HttpRequest, state: MatchState) -> str:
    if not (isinstance(request.user, User) and request.user.can_organise):
        return ""
    match = Match.objects.get(pk=state.id)
    try:
        fixture = rulings.check_may_rule(request.user, match)
    except Refusal:
        return ""
    return (
        render_to_string("tournaments/organiser/match_panel.html", {"match": match, "fixture": fixture})
        if match.started_at
        else ""
    )


@panel("profile")
def places_won(request: HttpRequest, player: User) -> str:
    placed = Entry.objects.filter(
        place__isnull=False, tournament__status=Status.FINISHED, tournament__day=None
    ).order_by()
    own = placed.filter(player=player)
    latest = list(own.select_related("tournament").order_by("-tournament__finished_at")[:ON_A_PROFILE])
    if not latest:
        return ""
    rivals = placed.filter(tournament__in=[entry.tournament_id for entry in latest])
    fields = dict(rivals.values_list("tournament").annotate(Count("pk")))
    rows = [(entry, presenter_of(entry.tournament.game).name, fields[entry.tournament_id]) for entry in latest]
    context = {
        "rows": rows,
        "played": own.count(),
        "won": own.winners().count(),
        "titles": player.titles.exclude(finished_at=None).order_by("-finished_at")[:ON_A_PROFILE],
    }
    return render_to_string("tournaments/panels/profile.html", context)


@panel("bot")
def entries_of_bot(request: HttpRequest, bot: User) -> str:
    """Tournaments that are not over come first."""
    entries = Entry.objects.filter(player=bot, tournament__private=False).select_related("tournament")
    ordered = entries.order_by(F("tournament__finished_at").desc(nulls_first=True), "tournament__starts_at")
    context = {"entries": ordered[:ON_A_BOTS_PAGE], "now": timezone.now()}
    return render_to_string("tournaments/panels/bot.html", context, request)


@panel("vacation")
def tournaments_that_go_on(request: HttpRequest, player: User) -> str:
    """A vacation moves no start and no check-in, and a later round may have clocks that it does not stop."""
    entries = Entry.objects.holding().filter(player=player, tournament__finished_at=None, tournament__private=False)
    within_reach = timezone.now() + timedelta(days=vacations.LONGEST_DAYS)
    if vacations.is_away(player, timezone.now()) and player.away_until:
        within_reach = player.away_until
    entries = entries.filter(tournament__day=None)
    rows = []
    for entry in entries.select_related("tournament").order_by("tournament__starts_at")[:IN_THE_VACATION_FORM]:
        tournament = entry.tournament
        stops_clocks = _vacation_stops_clocks(tournament)
        if tournament.in_person:
            continue
        if tournament.is_coming:
            matters = (tournament.check_in_opens_at or tournament.starts_at) <= within_reach
        else:
            matters = entry.status == EntryStatus.ENTERED and not stops_clocks
        if matters:
            rows.append({"entry": entry, "tournament": tournament, "stops_clocks": stops_clocks})
    return render_to_string("tournaments/panels/vacation.html", {"rows": rows}) if rows else ""


def _vacation_stops_clocks(tournament: Tournament) -> bool:
    has_time_banks = any(stage.round_limit for stage in tournament.stage_settings)
    return tournament.allows_rest and tournament.per_turn >= SHORTEST_TURN_WITH_REST and not has_time_banks


@panel("settings")
def calendar_feed(request: HttpRequest, user: User) -> str:
    key = calendars.key_of(user)
    address = key and settings.SITE_URL + reverse("tournaments:feed", args=[key])
    return render_to_string("tournaments/panels/settings.html", {"key": key, "address": address}, request)
