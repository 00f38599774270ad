"""`slowplay serve --demo`: a live tournament of each game, and a link that signs in its one human player."""

from datetime import datetime, timedelta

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
from games.catalogue import OFFERINGS
from games.queries import match_state
from games.rules.contract import Game
from tournaments.actions import creating
from tournaments.actions.entering import entries
from tournaments.director import starting
from tournaments.log import Intent
from tournaments.models import Status, Tournament
from tournaments.policy.plans import TournamentPlan

LINK_LASTS = timedelta(days=1)
_SALT = "slowplay.demo"


@transaction.atomic
def set_up(now: datetime) -> str:
    """Start whichever demo tournaments are not running, and give the link."""
    player = _demo_player()
    running = Tournament.objects.filter(organiser=player, status=Status.RUNNING).values_list("game", flat=True)
    for game in [game for game in OFFERINGS if game not in running]:
        _start_tournament(OFFERINGS[game].rules, Intent(player, now))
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


def _start_tournament(game: Game, intent: Intent) -> None:
    plan = TournamentPlan(
        name=f"{game.name} Demo Cup",
        game=game.key,
        options=dict(game.short_options),
        starts_at=intent.now,
        stages=[{"format": "swiss", "table_size": 4, "rounds": 3}],
        seeding="entry",
        fill_to=8,
    )
    tournament = creating.create(plan, intent)
    entries.enter(tournament, intent)
    starting.start(tournament, intent)
