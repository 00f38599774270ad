"""What other apps' pages say about tournaments."""

from typing import Any

from django.conf import settings
from django.db.models import Count
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from foundation.panels import panel
from foundation.refusals import Refusal
from games.boards import presenter_of
from games.models import Match
from games.queries.schemas import MatchState
from games.signals import event_names_requested
from tournaments.actions import calendars, rulings
from tournaments.models import Entry, Fixture, Status
from tournaments.pages import listing, wording

ON_THE_HOME_PAGE, ON_A_PROFILE = 4, 10


@receiver(event_names_requested)
def name_events(match_ids: list[str], **signal: Any) -> dict[str, str]:
    return listing.match_captions(match_ids)


@panel("home")
def tournaments_at_hand(request: HttpRequest, _subject: None) -> str:
    now = timezone.now()
    groups = listing.groups_of(request.user, now)
    del groups["finished"]
    sections = listing.sections_of(groups, request.user, now, ON_THE_HOME_PAGE)
    return render_to_string("tournaments/parts/sections.html", {"sections": sections}) if sections else ""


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
    return render_to_string("tournaments/panels/match.html", context)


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
    placed = Entry.objects.filter(place__isnull=False, tournament__status=Status.FINISHED).order_by()
    own = placed.filter(player=player)
    latest = list(own.select_related("tournament").order_by("-tournament__finished_at")[:ON_A_PROFILE])
    if not latest:
        return ""
    rivals = placed.filter(tournament__in=[entry.tournament_id for entry in latest])
    fields = dict(rivals.values_list("tournament").annotate(Count("pk")))
    rows = [(entry, presenter_of(entry.tournament.game).name, fields[entry.tournament_id]) for entry in latest]
    context = {"rows": rows, "played": own.count(), "won": own.filter(place=1).count()}
    return render_to_string("tournaments/panels/profile.html", context)


@panel("settings")
def calendar_feed(request: HttpRequest, user: User) -> str:
    key = calendars.key_of(user)
    address = key and settings.SITE_URL + reverse("tournaments:feed", args=[key])
    return render_to_string("tournaments/panels/settings.html", {"key": key, "address": address}, request)
