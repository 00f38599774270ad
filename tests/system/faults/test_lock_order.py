"""A deadlock would surface here as an OperationalError."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from games.clocks import outages
from games.models import LiveMatch, Match
from games.play import clock_changes, forfeits, moves, rulings
from games.referee import resolving
from games.setup.start import Terms, start_matches
from tests.harness.play import bot
from tests.harness.races import at_once

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]

HOUR = timedelta(hours=1)


def test_referees_rulings_leavers_extensions_and_giving_back_do_not_deadlock():
    ana, ben, cat, now = bot(), bot(), bot(), timezone.now()
    outages.run_clocks_until(now)
    ids = [match.pk for match in start_matches(Terms("wriggle"), [[ana, ben, cat]] * 40, now)]

    def send(player, order, turn):
        moves.submit_moves(
            [moves.SubmittedMove(player.pk, pk, turn, {"type": "grab", "count": 0}) for pk in order], now
        )

    for turn in range(1, 7):
        now += HOUR
        at_once(
            partial(send, ana, ids, turn),
            partial(send, ben, ids[::-1], turn),
            partial(send, cat, ids[::2] + ids[1::2], turn),
            *[partial(resolving.resolve_moves, now), partial(outages.run_clocks_until, now)] * 2,
            partial(rulings.rule, ids[turn], None, "A test.", None, now),
            partial(forfeits.remove_players, [cat], now, ids[-3 * turn :]),
            partial(clock_changes.extend, ids[::-1], HOUR),
        )
        resolving.resolve_moves(now)

    assert Match.objects.filter(status="void").count() == 6
    assert not LiveMatch.objects.exclude(failures=0).exists()
    assert set(LiveMatch.objects.filter(pk__in=ids[:-18]).values_list("turn", flat=True)) == {7}  # nobody left these


def test_two_sweeps_give_an_outage_back_once():
    now = timezone.now()
    outages.run_clocks_until(now)
    start_matches(Terms("wriggle", per_turn=60), [[bot(), bot()]], now)

    at_once(*[partial(outages.run_clocks_until, now + HOUR)] * 2)

    assert LiveMatch.objects.get().deadline == pytest.approx(now.timestamp() + 3660, abs=0.01)
