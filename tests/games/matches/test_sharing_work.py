"""Nobody's tables, or reading, can take all of the site's time. Work is counted, never timed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games import records
from games.catalogue import OFFERINGS
from games.models import LiveMatch, LiveSeat, LiveStep, Match
from games.play import forfeits, house_bots, moves, rulings
from games.queries import archives, replays
from games.referee import history, resolving
from games.setup import friendlies
from games.setup.start import Terms, start_matches
from tests.harness.play import Api, bot, move, person, play_out, seen_by, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def one_move_each(monkeypatch):
    """As if every bot thought for longer than its share."""
    monkeypatch.setattr(house_bots, "RUN_SECONDS", 0)


def open_tables(host, count, resign=False):
    tables = []
    for _ in range(count):
        lineup = [host, *friendlies.lineup_of(["house:easy"] * 3)]
        tables.append(friendlies.open_table(host, Terms("wriggle"), lineup, timezone.now()))
        if resign:
            forfeits.resign(tables[-1].pk, host, timezone.now())
    resolving.resolve_moves(timezone.now())
    return tables


def house_moves(tables):
    return LiveSeat.objects.filter(match__in=tables, kind="house").exclude(action=None).count()


def counted(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(name) or real(*arguments))
    return calls


@pytest.mark.usefixtures("one_move_each")
def test_an_owner_with_many_tables_and_bots_gets_no_more_of_the_house_than_one_with_a_single_table():
    owner = person()
    many = [table for _ in range(4) for table in open_tables(bot(owner=owner), 3)]
    single = open_tables(bot(), 1)

    more = [house_bots.play_due(timezone.now()) for _ in range(3)]

    assert (house_moves(many), house_moves(single), more) == (3, 3, [True] * 3)


@pytest.mark.usefixtures("one_move_each")
def test_tables_where_a_person_waits_come_first_and_the_others_still_go_on(monkeypatch):
    abandoned = [table for _ in range(5) for table in open_tables(person(), 2, resign=True)]
    waiting = [open_tables(person(), 1)[0] for _ in range(2)]
    order, submit = [], moves.submit_moves
    monkeypatch.setattr(moves, "submit_moves", lambda batch, now: order.extend(batch) or submit(batch, now))

    house_bots.play_due(timezone.now())

    assert {move.match_id for move in order[:2]} == {table.pk for table in waiting}
    assert (house_moves(waiting), house_moves(abandoned)) == (2, 1)


@pytest.mark.usefixtures("one_move_each")
def test_the_answers_to_several_people_are_stored_in_one_write_before_other_tables_are_thought_about(monkeypatch):
    open_tables(person(), 1, resign=True)
    for _ in range(3):
        open_tables(person(), 1)
    sizes, submit = [], moves.submit_moves
    monkeypatch.setattr(moves, "submit_moves", lambda batch, now: sizes.append(len(batch)) or submit(batch, now))

    house_bots.play_due(timezone.now())

    assert sizes == [3, 1]


def test_the_referee_leaves_the_rest_for_another_transaction_once_it_has_taken_many_steps(monkeypatch):
    monkeypatch.setattr(resolving, "MOST_STEPS", 5)
    players = [bot() for _ in range(3)]
    for _ in range(3):
        start("wriggle", players, per_turn=60)
    later = timezone.now() + timedelta(seconds=61)

    runs = []
    for _ in range(2):
        more = resolving.resolve_timers(later, later.timestamp())
        runs.append((more, LiveStep.objects.exclude(step="").count()))

    assert runs == [(True, 6), (False, 9)]


def test_a_full_batch_of_repeated_moves_takes_no_more_queries_than_a_small_one(django_assert_max_num_queries):
    ana, ben, now = bot(), bot(), timezone.now()
    matches = start_matches(Terms("wriggle"), [[ana, ben]] * 100, now)
    batch = [moves.SubmittedMove(ana.pk, match.pk, 1, {"type": "grab", "count": 1}) for match in matches]
    moves.submit_moves(batch[:60], now)
    rulings.void_all([match.pk for match in matches[:30]], "To archive them", None, now)
    resolving.resolve_moves(now)
    moves.submit_moves(batch[60:], now)

    with django_assert_max_num_queries(7):
        assert moves.submit_moves(batch, now) == [moves.REPEATED] * 100


def test_after_an_upgrade_the_referee_replays_a_match_before_it_takes_the_lock(slow_work):
    ana = bot()
    match = start("kaeng", [ana, bot()])
    move(ana, match, {"type": "draw"})
    LiveMatch.objects.update(state="written by other code")

    move(ana, match)

    assert (seen_by(None, match).turn, slow_work.done, slow_work.in_transactions) == (3, ["a replay"], [])


@pytest.fixture
def finished():
    players = [bot(), bot()]
    match = start("pets", players, options={"tokens": 1})
    play_out(players)
    return match


def test_however_often_a_match_is_read_it_is_replayed_once_and_verified_once(client, finished, monkeypatch):
    replayed, verified = counted(monkeypatch, history, "retrace"), counted(monkeypatch, records, "verify")

    for step in range(3):
        for path in (f"replay/?step={step}", ""):
            assert client.get(f"/matches/{finished.pk}/{path}").status_code == 200
        for path in ("events/", "record/"):
            assert Api().get(f"matches/{finished.pk}/{path}").status_code == 200

    assert (len(replayed), len(verified)) == (1, 1)
    Match.objects.update(commitment="0" * 64)
    assert "commitment" in replays.fault_in(archives.archive_of(Match.objects.get()))


def test_advice_is_thought_of_once(client, finished, monkeypatch):
    thoughts, path = [], f"/matches/{finished.pk}/replay/?advice=1"
    monkeypatch.setitem(OFFERINGS["pets"].bots, "expert", lambda sight, _: thoughts.append(sight) or sight.legal[0])

    assert [client.get(path).status_code for _ in range(2)] == [200, 200]
    assert len(thoughts) == 1
