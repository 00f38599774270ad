"""Short ways to stand in the queue."""

from datetime import timedelta

from django.utils import timezone

from games.models import Match, Origin
from games.play import forfeits
from games.referee import resolving
from matchmaking import wishes
from matchmaking.tasks import run_queue

DAY = 86_400


def join(*players, game="wriggle", seats=2, per_turn=DAY, at=0, **terms):
    for player in players:
        wishes.join(player, wishes.WishTerms(game, seats, per_turn, **terms), later(at))


def later(seconds):
    return timezone.now() + timedelta(seconds=seconds)


def run(after=3):
    """The queue's job, that many seconds from now. Returns the matches that it started."""
    before = list(Match.objects.values_list("pk", flat=True))
    while run_queue(later(after)):
        pass
    return list(Match.objects.filter(origin=Origin.QUEUE).exclude(pk__in=before))


def names_at(*matches):
    return sorted(sorted(match.seats.values_list("player__username", flat=True)) for match in matches)


def resign(player, match):
    forfeits.resign(match.pk, player, timezone.now())
    resolving.resolve_moves(timezone.now())


def is_queued(player, after=0):
    return wishes.wishes_of(player, later(after)).exists()
