from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier, Event

import pytest
from django.db import connection, transaction
from django.utils import timezone

from games.models import Match, Seat
from games.play import forfeits
from games.play.moves import submit_move
from games.queries import match_state
from games.referee import resolving, store
from tests.harness.events import (
    DAY,
    direct,
    intent,
    open_matches,
    players_of,
    running,
    scheduled,
    seated_at,
    swiss,
    told,
)
from tests.harness.play import Api, person
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.actions.entering import entries
from tournaments.api import events
from tournaments.director import dealing, drawing, starting, sweep
from tournaments.models import Tournament

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.postgres]


def at_once(*deeds):
    barrier = Barrier(len(deeds))

    def run(deed):
        try:
            connection.ensure_connection()
            barrier.wait(60)
            return deed()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(deeds)) as pool:
        return list(pool.map(run, deeds))


def own_copy(tournament):
    return Tournament.objects.get(pk=tournament.pk)


@pytest.mark.slow
def test_the_scheduler_firing_twice_while_the_organiser_presses_start_seats_everyone_once():
    tournament = scheduled(swiss(4), players=8, repeat="weekly")
    now = tournament.starts_at

    at_once(
        lambda: sweep.direct(tournament.pk, now),
        lambda: sweep.direct(tournament.pk, now),
        lambda: starting.start(own_copy(tournament), intent(tournament.organiser, now=now)),
    )

    assert (Match.objects.count(), Tournament.objects.count()) == (2, 2)
    assert [seat.player for seat in Seat.objects.order_by("player")] == players_of(tournament)
    assert told(notice_sentences.ROUND) == players_of(tournament)


@pytest.mark.slow
def test_a_large_round_that_many_complete_at_once_seats_everyone_once(monkeypatch):
    monkeypatch.setattr(drawing, "LARGE_FIELD", 0)
    monkeypatch.setattr(dealing, "MATCHES_AT_ONCE", 1)
    tournament = scheduled(swiss(2), players=10)
    now = tournament.starts_at

    at_once(
        lambda: sweep.direct(tournament.pk, now),
        lambda: sweep.direct(tournament.pk, now),
        lambda: starting.start(own_copy(tournament), intent(tournament.organiser, now=now)),
    )

    assert [seat.player for seat in Seat.objects.order_by("player")] == players_of(tournament)
    assert told(notice_sentences.ROUND) == players_of(tournament)


@pytest.mark.slow
def test_two_last_moves_of_a_round_make_one_next_round():
    tournament = running(swiss(2, 2), players=4)
    matches, both_unseen = open_matches(tournament), Barrier(2)

    def referee(match):
        resolving._advance(store.claim_named([match.pk]), timezone.now(), None)

    def finish(match):
        """Neither result is committed until both are in, so neither sees that it is the last."""
        while True:
            player = match_state.awaited_seats().filter(match=match).first().player
            state = match_state.state_of(match.pk, player.pk)
            submit_move(player.pk, match.pk, state.turn, state.legal[0], timezone.now())
            with transaction.atomic():
                referee(match)
                if over := Match.objects.get(pk=match.pk).is_over:
                    both_unseen.wait(60)
            if over:
                return sweep.direct_due(timezone.now())

    at_once(*(lambda match=match: finish(match) for match in matches))

    assert list(tournament.rounds.values_list("status", flat=True)) == ["finished", "running"]
    assert Match.objects.count() == 4


@pytest.mark.slow
def test_a_result_that_commits_while_the_director_works_is_not_lost():
    tournament = running(swiss(2, 2), players=2)
    [match] = open_matches(tournament)
    forfeits.resign(match.pk, seated_at(match)[0], timezone.now())
    resolved, directed = Event(), Event()

    def slow_referee():
        with transaction.atomic():
            resolving.resolve_moves(timezone.now())
            resolved.set()
            directed.wait(60)

    def early_director():
        resolved.wait(60)
        sweep.direct(tournament.pk, timezone.now())
        directed.set()

    at_once(slow_referee, early_director)
    assert tournament.rounds.count() == 1
    direct(tournament)

    assert tournament.rounds.count() == 2


def test_a_rush_for_the_last_places_does_not_overfill_it():
    tournament, players = scheduled(capacity=2), [person() for _ in range(3)]

    at_once(*(lambda player=player: entries.enter(own_copy(tournament), intent(player)) for player in players * 2))

    assert sorted(tournament.entries.values_list("status", flat=True)) == ["entered", "entered", "waiting"]


@pytest.mark.slow
def test_six_extensions_at_the_same_moment_are_one():
    tournament = running(swiss(2, 1, round_limit=DAY))

    at_once(*[lambda: acts.extend(own_copy(tournament), intent(tournament.organiser), 14 * DAY)] * 6)

    assert own_copy(tournament).ends_by == tournament.ends_by + timedelta(days=14)


def test_two_patches_at_once_both_hold(monkeypatch):
    tournament = scheduled()
    host, both_have_read = Api(tournament.organiser), Barrier(2)
    intent_of = events.intent_of

    def meet_after_reading(*args):
        both_have_read.wait(60)
        return intent_of(*args)

    def patch(changes):
        return host.patch(f"tournaments/{tournament.pk}/", changes, "application/json").status_code

    monkeypatch.setattr(events, "intent_of", meet_after_reading)

    assert at_once(lambda: patch({"name": "Renamed"}), lambda: patch({"capacity": 12})) == [200, 200]

    tournament.refresh_from_db()
    assert (tournament.name, tournament.capacity) == ("Renamed", 12)
