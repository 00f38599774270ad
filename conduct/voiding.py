"""Voiding the matches that a ban is about, and what that would change."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import User
from games.boards import game_name
from games.models import Match, Seat, Status
from games.play.rulings import void_all
from ratings.ledger.intake import preview_rulings
from ratings.ledger.preview import Preview
from tournaments.actions import ruling_effects, rulings
from tournaments.actions.ruling_effects import RulingEffects
from tournaments.log import Intent
from tournaments.models import Fixture, Tournament
from tournaments.queries import snapshots

MOST_AT_ONCE = 100


class Effects(NamedTuple):
    voided: int
    ratings: list[tuple[str, Preview]]  # by the game's name
    tournaments: list[tuple[Tournament, RulingEffects]]


def matches_of(player: User) -> QuerySet[Match]:
    """Those that the player or their bots have played. A sealed one is left out, since its result is a secret."""
    seats = Seat.objects.filter(player__in=blocks.with_bots(player))
    over = Match.objects.filter(status__in=[Status.FINISHED, Status.VOID], started_at__isnull=False)
    return over.filter(pk__in=seats.values("match")).exclude(deal__published=False)


def preview(matches: Sequence[Match]) -> Effects:
    standing = _not_yet_void(matches)
    rated = defaultdict(list)
    for match in standing:
        if match.rated:
            rated[match.game].append(match)
    ratings = []
    for game, of_game in sorted(rated.items()):
        ratings.append((game_name(game), preview_rulings(of_game[0], dict.fromkeys(match.pk for match in of_game))))

    fixtures = defaultdict(list)
    for fixture in Fixture.objects.filter(match__in=standing).select_related("round__tournament", "table"):
        fixtures[fixture.round.tournament].append(fixture)
    tournaments = []
    for tournament, its_fixtures in fixtures.items():
        tournaments.append((tournament, ruling_effects.effects_of_voiding(snapshots.load(tournament), its_fixtures)))
    return Effects(len(standing), ratings, tournaments)


def void(matches: Sequence[Match], by: User, now: datetime) -> None:
    """A tournament's match gets an ordinary ruling, under that tournament's lock, and later rounds are kept.

    Anyone can read a ruling's reason, so it is not the ban's. After an interruption, a second call does the rest.
    """
    reason = _("Voided when one of its players was banned.")
    standing = _not_yet_void(matches)
    if friendlies := [match.pk for match in standing if match.friendly]:
        void_all(friendlies, reason, by, now)
    for match in standing:
        if not match.friendly:
            rulings.rule(match.pk, Intent(by, now, reason), None, later="keep")


def _not_yet_void(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.status == Status.FINISHED]
