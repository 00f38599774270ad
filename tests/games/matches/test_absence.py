from datetime import UTC, datetime, time, timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.players import house_bots
from games import records
from games.catalogue import OFFERINGS
from games.clocks import outages
from games.play import clock_changes
from games.queries import match_state
from games.tasks import run_clocks
from tests.harness.play import Api, bot, move, person, play_out, seen_by, settle, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
SECOND = timedelta(seconds=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOON, tick=False) as traveller:
        yield traveller


def wait(clock, span):
    clock.shift(span)
    settle()


def notes(match):
    events = Api().get(f"matches/{match.pk}/events/").json()["results"]
    return [(e["type"], e["seat"], e["reason"]) for e in events if e["type"] in ("stand_in", "forfeit")]


def grab(count):
    return {"type": "grab", "count": count}


def test_a_draw_and_its_discard_share_one_clock(clock):
    ana, ben = bot(), bot()
    match = start("kaeng", [ana, ben], per_turn=60)
    clock.shift(40 * SECOND)

    move(ana, match, {"type": "draw"})
    assert seen_by(ana, match).deadline == NOON + 60 * SECOND
    move(ana, match)
    assert seen_by(ben, match).deadline == NOON + 100 * SECOND


@pytest.mark.slow
def test_each_grab_of_the_last_seat_in_a_round_has_its_own_clock(clock):
    ana, ben = bot(), bot()
    match = start("wriggle", [ana, ben], per_turn=60, options={"limit": 17})
    move(ben, match, grab(0))

    for _ in range(5):
        wait(clock, 45 * SECOND)
        move(ana, match, grab(1))
        assert (seen_by(ana, match).to_move, seen_by(ana, match).deadline) == ([0], timezone.now() + 60 * SECOND)
    assert notes(match) == []
    wait(clock, 60 * SECOND)
    assert notes(match) == [("stand_in", 0, "timeout")]


def test_when_the_clock_runs_out_a_stand_in_plays_the_whole_visit_and_the_log_says_so(clock):
    ana, ben = bot(), bot()
    match = start("kaeng", [ana, ben], per_turn=60)

    wait(clock, 59 * SECOND)
    assert notes(match) == []
    wait(clock, SECOND)

    assert notes(match) == [("stand_in", 0, "timeout")] * 2
    assert (seen_by(ben, match).to_move, match.seats.get(number=0).timeouts) == ([1], 1)
    late = Api(ana).post(f"matches/{match.pk}/moves/", {"turn": 1, "action": {"type": "draw"}}).json()
    assert (late["code"], "stand-in" in late["detail"]) == ("not_your_turn", True)


def test_an_acknowledged_move_counts_however_late_the_referee_comes(clock):
    ana = bot()
    match = start("wriggle", [ana, bot()], per_turn=60)
    Api(ana).post(f"matches/{match.pk}/moves/", {"turn": 1, "action": grab(1)})
    clock.shift(HOUR)

    run_clocks(timezone.now())

    assert notes(match) == [("stand_in", 1, "timeout")]


def miss_a_turn(clock, match, absent, present):
    """The others withdraw at once, so that the match lasts."""
    while not seen_by(absent, match).legal:
        move(next(player for player in present if seen_by(player, match).legal), match, grab(0))
    for player in present:
        if seen_by(player, match).legal:
            move(player, match, grab(0))
    wait(clock, 60 * SECOND)


@pytest.mark.slow
def test_three_misses_in_a_row_forfeit_the_seat_and_the_others_play_on(clock):
    gone, *others = [bot(), bot(), bot()]
    match = start("wriggle", [gone, *others], per_turn=60, options={"target": 100})

    for _ in range(3):
        assert seen_by(None, match).seats[0].forfeit is None
        miss_a_turn(clock, match, gone, others)

    assert (seen_by(None, match).seats[0].forfeit, seen_by(None, match).status) == ("absent", "playing")
    assert Api(gone).get("turns/").json()["results"] == []
    play_out(others)
    assert seen_by(None, match).result.ranks[0] == 3
    assert records.verify(Api().get(f"matches/{match.pk}/record/").json())


def test_a_move_of_ones_own_wipes_out_earlier_misses(clock):
    ana, ben = bot(), bot()
    match = start("wriggle", [ana, ben], per_turn=60, options={"target": 100})

    for _ in range(2):
        miss_a_turn(clock, match, ana, [ben])
        miss_a_turn(clock, match, ana, [ben])
        move(ana, match, grab(0))

    assert (match.seats.get(number=0).timeouts, seen_by(None, match).seats[0].forfeit) == (4, None)


def test_earlier_leavers_rank_lowest_and_the_last_seat_left_wins(clock):
    players = [bot() for _ in range(3)]
    match = start("kaeng", players)

    for leaver in (players[1], players[0]):
        assert Api(leaver).post(f"matches/{match.pk}/resign/").status_code == 200
        wait(clock, SECOND)

    state = seen_by(None, match)
    assert (state.status, state.ending, state.result.ranks) == ("finished", "last_seat", (2, 3, 1))
    record = Api().get(f"matches/{match.pk}/record/").json()
    assert (records.verify(record), [f["seat"] for f in record["forfeits"]]) == (None, [1, 0])
    assert Api(players[0]).post(f"matches/{match.pk}/resign/").status_code == 200
    assert Api(players[2]).post(f"matches/{match.pk}/resign/").json()["code"] == "match_over"


def test_seats_that_run_out_together_share_their_place(clock):
    match = start("wriggle", [bot(), bot()], per_turn=600, ends_at=NOON + 100 * SECOND)

    wait(clock, 75 * SECOND)  # a bank in Wriggle is three quarters of the limit

    assert seen_by(None, match).result.ranks == (1, 1)


def test_the_staller_is_the_one_whose_bank_runs_out(clock):
    slow, quick = bot(), bot()
    match = start("wriggle", [slow, quick], per_turn=60, ends_at=NOON + 200 * SECOND)

    for _ in range(3):
        move(quick, match, grab(0))
        wait(clock, 45 * SECOND)
        move(slow, match, grab(0))
    move(quick, match, grab(0))
    assert seen_by(slow, match).deadline == NOON + 150 * SECOND
    wait(clock, 15 * SECOND)

    state = seen_by(None, match)
    assert (state.result.ranks, [seat.forfeit for seat in state.seats]) == ((2, 1), ["out_of_time", None])


def test_a_pause_stops_the_clocks_and_the_limit(clock):
    match = start("kaeng", [bot(), bot()], per_turn=60, ends_at=NOON + 2 * HOUR)
    clock.shift(20 * SECOND)
    clock_changes.pause([match.pk], timezone.now())
    wait(clock, HOUR)
    clock_changes.resume([match.pk], timezone.now())

    assert (notes(match), seen_by(None, match).deadline) == ([], NOON + HOUR + 60 * SECOND)
    clock_changes.pause([match.pk], timezone.now())
    wait(clock, 5 * HOUR)
    assert (seen_by(None, match).status, seen_by(None, match).deadline) == ("playing", None)
    clock_changes.resume([match.pk], timezone.now())
    assert seen_by(None, match).clock.ends_at == NOON + 8 * HOUR


def test_an_extension_moves_the_limit_and_the_banks_and_can_be_undone():
    ana = bot()
    match = start("kaeng", [ana, bot()], ends_at=NOON + 2 * HOUR)
    before = seen_by(ana, match)

    clock_changes.extend([match.pk], 4 * HOUR)
    assert (seen_by(ana, match).clock.ends_at, seen_by(ana, match).deadline) == (NOON + 6 * HOUR, NOON + 3 * HOUR)
    clock_changes.extend([match.pk], -4 * HOUR)
    assert (seen_by(ana, match).clock, seen_by(ana, match).deadline) == (before.clock, before.deadline)


def test_quiet_hours_stop_a_slow_clock_unless_the_match_bars_them():
    sleeper = person(time_zone="Asia/Bangkok", quiet_from=time(22), quiet_until=time(7))  # 15:00 to 24:00 UTC

    def deadline(**terms):
        return seen_by(sleeper, start("pets", [sleeper, bot()], **terms)).deadline

    assert deadline(per_turn=4 * 3600) == NOON + 13 * HOUR
    assert deadline(per_turn=24 * 3600) == NOON + 42 * HOUR
    assert deadline(per_turn=4 * 3600, allows_rest=False) == NOON + 4 * HOUR
    assert deadline(per_turn=4 * 3600, ends_at=NOON + 10 * HOUR) == NOON + 5 * HOUR


def test_a_vacation_stops_the_running_clocks_that_allow_it(clock):
    ana = person()
    allows, bars = (start("pets", [ana, bot()], allows_rest=allowed) for allowed in (True, False))
    ana.away_from, ana.away_until = NOON + HOUR, NOON + 101 * HOUR
    ana.save()

    clock_changes.apply_rest(ana)

    assert (seen_by(ana, allows).deadline, seen_by(ana, bars).deadline) == (NOON + 124 * HOUR, NOON + 24 * HOUR)


@pytest.mark.parametrize("still_running", [None, run_clocks, outages.note_site_is_up])
def test_clocks_and_limits_get_back_the_time_that_any_part_of_the_site_was_down(clock, still_running):
    match = start("pets", [bot(), bot()], per_turn=60, ends_at=NOON + HOUR)

    def tick():
        outages.note_site_is_up(timezone.now())
        run_clocks(timezone.now())

    tick()
    for _ in range(2):
        clock.shift(HOUR)
        if still_running:
            still_running(timezone.now())
    tick()

    state = seen_by(None, match)
    assert (notes(match), state.deadline, state.clock.ends_at) == ([], NOON + 2 * HOUR + 60 * SECOND, NOON + 3 * HOUR)


@pytest.mark.slow
def test_house_bots_play_their_seats_without_a_stand_in():
    match = start("pets", [*house_bots("easy", 2), *house_bots("normal", 1)])

    settle()

    assert (seen_by(None, match).ending, notes(match)) == ("played", [])


def test_the_expert_is_given_what_its_seat_witnessed_in_this_round_and_before(monkeypatch):
    [expert], sights = house_bots("expert", 1), []
    bots = OFFERINGS["pets"].bots
    monkeypatch.setitem(bots, "expert", lambda sight, random: sights.append(sight) or bots["easy"](sight, random))
    match = start("pets", [expert, *house_bots("easy", 1)], options={"tokens": 5})

    settle()

    given = [*sights[-1].earlier, *sights[-1].events]
    assert given == match_state.events_of(match.pk, 0)[: len(given)]
    assert {event["round"] for event in sights[-1].events} == {sights[-1].view["round"]} != {1}
