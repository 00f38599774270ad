"""Finished matches without the play, and what a ledger should make of them."""

from django.db import transaction
from django.utils import timezone

from games.models import Ending, Match, Seat, Status
from games.signals import results_changed
from ratings.engine.population import Played, Population
from ratings.ledger import intake, rebuilding
from ratings.models import Change, Rating


@transaction.atomic
def finish(players, ranks=None, *, at=None, **fields):
    """By default the players finish in the order given."""
    at = at or timezone.now()
    times = {"created_at": at, "started_at": at, "finished_at": at}
    fields = {"game": "pets", "rated": True, "origin": "tournament", "ending": Ending.PLAYED, **times, **fields}
    match = Match.objects.create(rules=1, per_turn=60, status=Status.FINISHED, **fields)
    Seat.objects.bulk_create(
        Seat(match=match, number=number, player=player, rank=ranks[number] if ranks else number + 1, own_moves=5)
        for number, player in enumerate(players)
    )
    results_changed.send(Match, match_ids=[match.pk], now=min(at, timezone.now()))
    return match


def catch_up():
    while intake.record_due(timezone.now()) or rebuilding.rebuild_stale():
        pass


def ratings(game="pets"):
    return {str(row.player): row.rating for row in Rating.objects.filter(ledger=game).select_related("player__user")}


def histories():
    columns = "player", "result", "before", "after", "deviation", "place", "table"
    return list(Change.objects.order_by("player", "pk").values_list(*columns))


def fresh_run(matches):
    """The model's own ratings for (players, ranks, time), and perhaps a length."""
    population = Population()
    list(population.play(Played([str(player) for player in players], *rest) for players, *rest in matches))
    return {name: rating.rating for name, rating in population.ratings(timezone.now()).items()}
