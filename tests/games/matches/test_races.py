from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection, transaction
from django.utils import timezone

from games.play import moves
from games.queries import match_state
from games.referee import resolving
from games.setup import opening
from games.setup.start import Terms, start_matches
from tests.harness.play import bot, seen_by, start
from tests.harness.races import at_once
from tests.harness.servers import wait_until

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]

DRAW = {"type": "draw"}


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone()[0]


def overlap(first, second):
    """`second` begins, and runs into a lock, before `first` commits."""
    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            outcome = first()
            later = thread.submit(at_once, second)
            wait_until(someone_waits_for_a_lock, "the two to collide")
        return outcome, later.result()[0]


@pytest.mark.slow
@pytest.mark.parametrize("move_is_first", [True, False])
def test_of_a_move_and_its_own_timeout_exactly_one_is_played(move_is_first):
    ana = bot()
    match = start("kaeng", [ana, bot()], per_turn=5)
    late = timezone.now() + timedelta(seconds=6)
    send = partial(moves.submit_moves, [moves.SubmittedMove(ana.pk, match.pk, 1, DRAW)], late)
    expire = partial(resolving.resolve_timers, late, late.timestamp())

    [outcome] = overlap(send, expire)[0] if move_is_first else overlap(expire, send)[1]

    stood_in = any(e["type"] == "stand_in" and e["turn"] == 1 for e in match_state.events_of(match.pk, None))
    assert (outcome == 201, stood_in) == (move_is_first, not move_is_first)
    assert move_is_first or outcome.code == "not_your_turn"


def test_a_request_for_a_table_that_overtakes_itself_opens_one():
    ana = bot("ana")
    ask = partial(opening.open_for, ana, Terms("pets"), ["ana", "house:easy"], "key", timezone.now())

    (table, is_new), again = overlap(ask, ask)

    assert (is_new, again) == (True, (table, False))


def test_two_different_moves_for_one_turn_store_one():
    ana = bot()
    match = start("wriggle", [ana, bot()])
    offers = [[moves.SubmittedMove(ana.pk, match.pk, 1, {"type": "grab", "count": count})] for count in (1, 2)]

    [stored], [refused] = overlap(*(partial(moves.submit_moves, offer, timezone.now()) for offer in offers))

    assert (stored, refused.code) == (201, "already_moved")


@pytest.mark.slow
def test_crossing_batches_and_two_referees_apply_every_move_once():
    ana, ben, now = bot(), bot(), timezone.now()
    matches = start_matches(Terms("wriggle"), [[ana, ben]] * 60, now)

    def send(player, order, turn):
        return moves.submit_moves(
            [moves.SubmittedMove(player.pk, m.pk, turn, {"type": "grab", "count": 0}) for m in order], now
        )

    for turn in range(1, 5):
        referee = partial(resolving.resolve_moves, now)
        sent = at_once(partial(send, ana, matches, turn), partial(send, ben, matches[::-1], turn), referee, referee)
        at_once(referee, referee)
        assert sent[0] == sent[1] == [201] * 60

    assert {seen_by(None, match).turn for match in matches} == {5}
