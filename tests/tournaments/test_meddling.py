"""Whatever an organiser and the players do, in whatever order, a tournament stays sound and comes to its end."""

from contextlib import suppress
from random import Random

import pytest
from django.utils import timezone

from foundation.refusals import Refusal
from games.models import Match, Seat
from games.referee import resolving
from tests.harness.events import DAY, direct, intent, knockout, open_matches, running, swiss
from tests.harness.play import Api, person, staff
from tournaments.actions import acts, rulings
from tournaments.actions.entering import entries

pytestmark = pytest.mark.django_db

EVENTS = [
    [swiss(2, 2, round_limit=DAY), knockout(2, cut=4, round_limit=DAY)],
    [{"format": "league", "table_size": 3, "groups": 2}, knockout(4, cut=4, matches_per_table=2)],
    [{"format": "double_elimination", "table_size": 2}],
]


def meddle(tournament, admin, random):
    names = list(tournament.entries.values_list("player__username", flat=True))
    (one, other), order = random.sample(names, 2), intent(admin, key=str(random.random()))
    played = list(Match.objects.order_by("created_at", "fixture__table__number", "fixture__number"))
    deeds = [
        lambda: entries.withdraw(tournament, order, one),
        lambda: entries.enter(tournament, order, one),
        lambda: entries.enter(tournament, order, person().username),
        lambda: acts.substitute(tournament, order, one, random.choice([other, "house:easy"])),
        lambda: acts.disqualify(tournament, order, one),
        lambda: acts.reinstate(tournament, order, one),
        lambda: acts.adjust(tournament, order, one, -1),
        lambda: acts.swap(tournament, order, (one, other)),
        lambda: acts.reseed(tournament, order, [one]),
        lambda: acts.extend(tournament, order, 60),
        lambda: acts.undo(tournament, order, tournament.acts.first().pk),
        lambda: acts.swiss_rounds(tournament, order, random.randint(1, 4)),
        lambda: acts.pause(tournament, order),
        *[lambda: played and rule(random.choice(played), order, random)] * 4,
    ]
    with suppress(Refusal):
        random.choice(deeds)()


def rule(match, order, random):
    seats = match.seats.count()
    ranks = None if random.random() < 0.1 else [random.randint(1, seats) for _ in range(seats)]
    rulings.rule(match.pk, order, ranks, random.choice(["keep", "redraw"]))


def play_on(tournament, admin, random):
    resolving.resolve_moves(timezone.now())
    direct(tournament)
    if not tournament.is_over:
        acts.resume(tournament, intent(admin))
        acts.publish(tournament, intent(admin))
        for match in open_matches(tournament):
            rule(match, intent(admin), random)
        tournament.refresh_from_db()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(EVENTS)))
def test_it_ends_with_nobody_seated_twice_in_a_round_and_a_place_for_everyone(seed):
    random, admin, stages = Random(seed), staff(), EVENTS[seed % len(EVENTS)]
    late_entry = stages[0]["format"] in ("swiss", "league")
    tournament = running(*stages, players=random.randint(5, 9), review_rounds=seed % 2 == 0, late_entry=late_entry)

    for step in range(40):
        for _ in range(3 if step < 6 else 0):
            meddle(tournament, admin, random)
        play_on(tournament, admin, random)
        if tournament.is_over and step >= 6:
            break

    assert tournament.status == "finished"
    assert not Match.objects.filter(status="playing").exists()
    for played in tournament.rounds.all():
        seated = Seat.objects.filter(match__fixture__round=played, match__fixture__number=1)
        assert seated.count() == seated.order_by().values("player").distinct().count()
    assert not tournament.entries.exclude(seed=None).filter(place=None).exists()
    for page in "rounds/", "standings/", "standings.csv", "results/", "log/", "entries/":
        assert Api().get(f"tournaments/{tournament.pk}/{page}").status_code == 200
