"""The daily deal: for each game, a short duplicate tournament that lasts one UTC day.

It is stored when its first player comes, so a day on which nobody plays costs nothing.
"""

from datetime import date, datetime, timedelta

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.players import house_bots
from foundation.db.locks import take_lock
from foundation.ids import new_id
from foundation.refusals import Refusal
from games.catalogue import rules_of
from tournaments.actions.entering import entries
from tournaments.director import round_limits
from tournaments.formats import duplicate
from tournaments.log import Intent
from tournaments.models import Admits, DailySwitch, Entry, Level, Seeding, Status, Tournament
from tournaments.policy import plans
from tournaments.queries import daily


def switch(by: User, *, on: bool) -> None:
    """Turning it off lets those who have begun today's deals finish them."""
    if not by.is_superuser:
        raise Refusal(403, "forbidden", _("Only staff may turn the daily deal on or off."))
    DailySwitch.objects.update_or_create(pk=1, defaults={"is_on": on})


@transaction.atomic
def join(game: str, player: User, now: datetime) -> Tournament:
    """Enter the player in today's deal, or leave them in it."""
    day = daily.day_of(now)
    take_lock(f"daily:{game}")
    tournament = daily.tournament_on(day, game)
    has_begun = tournament is not None and tournament.entries.filter(player=player).exists()
    if not has_begun and not daily.is_on():
        raise Refusal(409, "daily_deal_off", _("The daily deal is turned off on this site."))
    tournament = tournament or _open(game, day, now)
    entries.enter(tournament, Intent(player, now))
    return tournament


def _open(game: str, day: date, now: datetime) -> Tournament:
    rules = rules_of(game)
    yesterdays_field = Entry.objects.filter(tournament__game=game, tournament__day=day - timedelta(days=1)).count()
    stage = {
        "format": "duplicate",
        "table_size": daily.seats_in(rules),
        "matches_per_table": daily.deals_in(rules),
        "pool": duplicate.pool_for(yesterdays_field),
        "round_limit": 86_400,
    }
    settings = {
        "name": f"Daily deal {day.isoformat()}",
        "game": game,
        "options": dict(rules.short_options),
        "stages": [stage],
        "starts_at": daily.start_of(day),
        "admits": Admits.PEOPLE.value,
        "seeding": Seeding.ENTRY.value,
        "late_entry": True,
        "min_players": 1,
        "rated": False,
    }
    plan = plans.checked(msgspec.convert(settings, plans.TournamentPlan))
    return Tournament.objects.create(
        **plans.columns_of(plan),
        day=day,
        organiser=house_bots(Level.NORMAL.value, 1)[0],  # it stands for the site, so only staff manage it
        status=Status.RUNNING,
        created_at=now,
        started_at=now,
        ends_by=daily.start_of(day + timedelta(days=1)) + round_limits.CLOSING,
        draw_seed=new_id(),
    )
