"""`slowplay serve --demo`: a small club to look around, and a link that signs in its one human member.

That member plays in a live tournament of each game, and organises a weekly club night. All count in one season.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from accounts.models import User
from accounts.players import create_player
from foundation.refusals import Refusal
from games.arena import matches as arena
from games.arena.contests import Contest
from games.catalogue import OFFERINGS, rules_of
from games.models import Match
from games.queries import match_state
from games.rules.contract import Game, Result
from tournaments.actions import creating, reporting, seasons
from tournaments.actions.entering import entries
from tournaments.director import starting, sweep
from tournaments.log import Intent
from tournaments.models import Mode, Season, Status, Tournament
from tournaments.policy.plans import TournamentPlan
from tournaments.policy.seasons import SeasonPlan

LINK_LASTS = timedelta(days=1)
_SALT = "slowplay.demo"

SEATS, PLAYERS = 4, 8
CUP_STAGES: list[dict[str, Any]] = [  # the games take these in turn
    {"format": "swiss", "table_size": SEATS, "rounds": 3},
    {"format": "league", "table_size": SEATS, "rounds": 3, "at_once": True},
    {"format": "knockout", "table_size": SEATS},
]

NIGHT_GAME = "kaeng"
PAST_NIGHTS, ROUNDS_A_NIGHT = 2, 3
ROUND_LASTS = timedelta(minutes=40)
GUESTS = [f"Sample {letter}" for letter in "ABCDEFGH"]
ABOUT_THE_SEASON = (
    "The Demo Cups and the weekly club night all count here, so finish a cup to join the table. "
    "House bots played the first two nights in place of the sample guests."
)
ABOUT_THE_NIGHT = (
    "An event with real cards, to try as its organiser: choose Manage, open the projector page, and type in a result. "
    "House bots played the first two nights in place of the sample guests."
)


def set_up(now: datetime) -> str:
    """Add whatever the demo lacks, and give the link."""
    results = _play_past_tables()  # first, since no bot may think inside a transaction
    with transaction.atomic():
        player = _demo_player()
        season = Season.objects.filter(organiser=player, finished_at=None).order_by("created_at").first()
        if season is None:
            season = _hold_club_nights(player, iter(results), now)
        running = Tournament.objects.filter(organiser=player, status=Status.RUNNING, mode=Mode.ONLINE)
        for offering, stage in zip(OFFERINGS.values(), cycle(CUP_STAGES)):
            if not running.filter(game=offering.rules.key).exists():
                _start_cup(offering.rules, stage, season, Intent(player, now))
    return settings.SITE_URL + reverse("demo", args=[signing.dumps(player.pk, salt=_SALT)])


@require_GET
def sign_in(request: HttpRequest, key: str) -> HttpResponse:
    try:
        player = User.objects.get(pk=signing.loads(key, salt=_SALT, max_age=LINK_LASTS), is_active=True)
    except (signing.BadSignature, User.DoesNotExist):
        raise Refusal(404, "not_found", _("This demo link has expired. Start the demo again for a new one.")) from None
    login(request, player, backend=settings.AUTHENTICATION_BACKENDS[0])
    waiting = match_state.inbox(player.pk, limit=1)
    return redirect("match", waiting[0].id) if waiting else redirect("home")


def _demo_player() -> User:
    """The demo's account. Never one that a real person uses, since the printed link signs anyone in to it."""
    name, number = "demo", 1
    while player := User.objects.named(name).first():
        if player.is_active and player.is_organiser and not (player.has_usable_password() or player.is_superuser):
            return player
        name = f"demo{(number := number + 1)}"
    player = create_player(name)
    player.is_organiser = True
    player.save()
    return player


def _start_cup(game: Game, stage: dict[str, Any], season: Season, intent: Intent) -> None:
    plan = TournamentPlan(
        name=f"{game.name} Demo Cup",
        game=game.key,
        options=dict(game.short_options),
        starts_at=intent.now,
        stages=[stage],
        seeding="entry",
        fill_to=PLAYERS,
        season=season.pk,
    )
    tournament = creating.create(plan, intent)
    entries.enter(tournament, intent)
    starting.start(tournament, intent)


def _play_past_tables() -> list[Result]:
    """House bots play a match for each table of the past nights."""
    tables = PAST_NIGHTS * ROUNDS_A_NIGHT * PLAYERS // SEATS
    options = dict(rules_of(NIGHT_GAME).short_options)
    contests = [Contest(NIGHT_GAME, ("normal",) * SEATS, 1, options, seed) for seed in range(tables)]
    return [arena.play(contest, 0).result for contest in contests]


def _hold_club_nights(organiser: User, results: Iterator[Result], now: datetime) -> Season:
    """A new season, in which the past nights are finished and tonight's awaits its first results."""
    first_start = now - timedelta(weeks=PAST_NIGHTS)
    founding = Intent(organiser, first_start - timedelta(days=1))
    season = seasons.create(SeasonPlan(name="Demo Season", description=ABOUT_THE_SEASON, best_of=3), founding)
    plan = TournamentPlan(
        name="Demo Club Night",
        description=ABOUT_THE_NIGHT,
        game=NIGHT_GAME,
        options=dict(rules_of(NIGHT_GAME).short_options),
        mode="in_person",
        starts_at=first_start,
        stages=[{"format": "swiss", "table_size": SEATS, "rounds": ROUNDS_A_NIGHT, "round_limit": ROUND_LASTS.seconds}],
        admits="people",
        late_entry=True,
        rated=False,  # sample guests have no place on a leaderboard
        repeat="weekly",
        repeat_until=now + timedelta(weeks=2),
        season=season.pk,
    )
    night = creating.create(plan, founding)
    for _week in range(PAST_NIGHTS):
        _start_night(night)
        _report_night(night, results)
        night = night.later_editions().get()
    _start_night(night)
    return season


def _start_night(night: Tournament) -> None:
    for name in GUESTS:
        entries.enter_guest(night, Intent(night.organiser, night.starts_at - timedelta(hours=1)), name)
    sweep.direct(night.pk, night.starts_at)


def _report_night(night: Tournament, results: Iterator[Result]) -> None:
    for rounds_played in range(1, ROUNDS_A_NIGHT + 1):
        moment = night.starts_at + rounds_played * ROUND_LASTS
        for match in Match.objects.filter(fixture__round__tournament=night, finished_at=None):
            result = next(results)
            reporting.report(match, Intent(night.organiser, moment), result.ranks, result.scores)
        sweep.direct(night.pk, moment)
