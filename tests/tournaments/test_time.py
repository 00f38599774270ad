from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone
from msgspec.structs import replace

from games.clocks import outages
from games.models import LiveMatch, LiveSeat, Match
from games.referee import resolving
from tests.harness.events import (
    DAY,
    decide_round,
    direct,
    intent,
    knockout,
    open_matches,
    plan,
    players_of,
    refused,
    running,
    scheduled,
    swiss,
    told,
)
from tests.harness.play import person
from tournaments import formats, notice_sentences
from tournaments.actions import acts, creating
from tournaments.director import dealing
from tournaments.models import Tournament
from tournaments.policy import plans, recurrence
from tournaments.queries import holdups, outlook

pytestmark = pytest.mark.django_db

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)


def limit_of(tournament):
    """The running round's, which its matches must share."""
    ends_at = tournament.rounds.get(status="running").ends_at
    for live in LiveMatch.objects.filter(match__in=open_matches(tournament)):
        assert live.ends_at == pytest.approx(ends_at.timestamp(), abs=0.001)
    return ends_at


def run_clocks(tournament, now):
    resolving.resolve_timers(now, now.timestamp())
    direct(tournament, now)


@pytest.mark.slow
def test_when_nobody_ever_moves_it_ends_by_ends_by():
    tournament = scheduled(swiss(3, 2, round_limit=DAY), knockout(cut=4, round_limit=DAY), players=6)
    promised, now = tournament.ends_by, tournament.starts_at

    while not tournament.is_over:
        run_clocks(tournament, now)
        now += 6 * HOUR

    assert (tournament.ending, tournament.ends_by) == ("completed", promised)
    assert tournament.finished_at <= promised
    assert all(played.finished_at <= played.ends_at + 6 * HOUR for played in tournament.rounds.all())


@pytest.mark.slow
@pytest.mark.parametrize("limit", [5, DAY])
def test_ends_by_holds_though_every_round_runs_to_its_limit_and_the_next_starts_late(limit):
    tournament, lag = scheduled(swiss(2, 4, round_limit=limit), players=4), timedelta(seconds=1.5)
    promised = tournament.starts_at + timedelta(seconds=4 * limit)
    direct(tournament, tournament.starts_at + lag)

    while not tournament.is_over:
        now = limit_of(tournament) + lag
        LiveSeat.objects.update(deadline=None)  # so that nobody runs out of time before the limit
        run_clocks(tournament, now)

    assert set(Match.objects.values_list("ending", flat=True)) == {"limit"}
    assert tournament.finished_at <= tournament.ends_by == promised


@time_machine.travel(datetime(2027, 3, 1, tzinfo=UTC), tick=False)
def test_holdups_name_who_is_awaited_and_put_a_failing_match_first():
    tournament = running(swiss(2, 1), players=4)
    sound, failing = open_matches(tournament)
    LiveMatch.objects.filter(pk=failing.pk).update(failures=5)

    found = holdups.holdups_of(tournament, tournament.started_at + HOUR)

    assert [(one.match, one.flags) for one in found.matches] == [(failing.pk, ["failing"]), (sound.pk, [])]
    awaited = LiveSeat.objects.exclude(turn=None).get(match=sound).player.username
    assert [(one.player, one.seconds) for one in found.matches[1].awaited] == [(awaited, 3600)]


def test_a_vacation_stops_the_clock_only_where_the_event_allows_it():
    now = timezone.now()
    away = [person(away_from=now - HOUR, away_until=now + timedelta(days=7)) for _ in range(2)]

    strict, lenient = (running(players=away, allows_rest=allowed) for allowed in (False, True))

    days = [round((open_matches(one)[0].live.deadline - now.timestamp()) / DAY) for one in (strict, lenient)]
    assert days == [1, 8]


@pytest.mark.parametrize("key", ["", "one-form"])
def test_an_extension_submitted_six_times_counts_once_and_can_be_taken_back(key):
    tournament = running(swiss(2, 2, round_limit=DAY))
    before = limit_of(tournament), tournament.ends_by

    [act] = {acts.extend(tournament, intent(tournament.organiser, key=key), 14 * DAY) for _ in range(6)}

    assert (limit_of(tournament), tournament.ends_by) == tuple(time + timedelta(days=14) for time in before)
    assert told(notice_sentences.END_MOVED) == players_of(tournament)
    for _ in range(2):
        acts.undo(tournament, intent(tournament.organiser), act.pk)
    assert (limit_of(tournament), tournament.ends_by) == before
    assert [line.kind for line in tournament.acts.all()] == ["undo", "extend", "start", "create"]


def test_the_same_extension_counts_again_later_or_under_a_new_key():
    tournament = running(swiss(2, 1, round_limit=DAY))
    host, before = tournament.organiser, tournament.ends_by

    for one in intent(host), intent(host, key="again"), intent(host, now=timezone.now() + HOUR):
        acts.extend(tournament, one, 3600)

    assert tournament.ends_by == before + 3 * HOUR
    with refused("key_reused"):
        acts.extend(tournament, intent(host, key="again"), 60)


@pytest.mark.parametrize("stage", [swiss(2, 1), swiss(2, 1, round_limit=2 * DAY)])
def test_an_extension_that_a_player_is_using_cannot_be_taken_back(stage):
    tournament = running(stage, players=2)
    act = acts.extend(tournament, intent(tournament.organiser), 14 * DAY)
    extended = LiveMatch.objects.get().deadline

    with refused("too_late"):
        acts.undo(tournament, intent(tournament.organiser, now=timezone.now() + 25 * HOUR), act.pk)

    assert LiveMatch.objects.get().deadline == extended


def test_a_pause_holds_back_the_next_round_which_then_gets_its_full_time():
    tournament = running(swiss(2, 2, round_limit=DAY))
    later = timezone.now() + timedelta(days=3)
    acts.pause(tournament, intent(tournament.organiser))
    decide_round(tournament)
    assert not open_matches(tournament)

    acts.resume(tournament, intent(tournament.organiser, now=later))

    assert tournament.ends_by == later + timedelta(days=1)
    assert timedelta() < tournament.ends_by - limit_of(tournament) < timedelta(seconds=5)
    assert told(notice_sentences.END_MOVED) == players_of(tournament)


def test_a_forgotten_draft_starts_in_time_for_ends_by():
    tournament = running(swiss(2, 1, round_limit=4 * DAY), review_rounds=True)
    promised = tournament.ends_by

    direct(tournament, promised - 49 * HOUR)
    assert not open_matches(tournament)
    direct(tournament, promised - 48 * HOUR)

    assert limit_of(tournament) < tournament.ends_by == promised


@pytest.mark.parametrize(("lost", "is_told"), [(2 * HOUR, True), (timedelta(seconds=30), False)])
def test_an_outage_gives_the_round_and_ends_by_their_time_back(lost, is_told):
    tournament, now = running(swiss(2, 2, round_limit=3600)), timezone.now()
    before = limit_of(tournament), tournament.ends_by
    outages.run_clocks_until(now)

    outages.run_clocks_until(now + lost)
    for _ in range(2):
        direct(tournament, now + lost)

    for old, new in zip(before, (limit_of(tournament), tournament.ends_by), strict=True):
        assert abs(new - old - lost) < timedelta(milliseconds=1)
    assert told(notice_sentences.END_MOVED) == (players_of(tournament) if is_told else [])


def test_a_system_clock_that_is_set_back_leaves_the_round_its_time_and_the_event_its_date():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        tournament = running(swiss(2, 2, round_limit=7200))
        limit, ends_by = limit_of(tournament), tournament.ends_by
        outages.run_clocks_until(timezone.now())
        clock.shift(-HOUR)
        direct(tournament, timezone.now())
        outages.run_clocks_until(timezone.now())
        direct(tournament, timezone.now())

    assert abs(limit_of(tournament) + HOUR - limit) < timedelta(milliseconds=1)
    assert (tournament.ends_by, told(notice_sentences.END_MOVED)) == (ends_by, [])


def down_between(tournament, began, ended):
    """The director is the first to wake afterwards, and the clocks second."""
    outages.run_clocks_until(began)
    direct(tournament, began)
    direct(tournament, ended)
    outages.run_clocks_until(ended)
    direct(tournament, ended)


@pytest.mark.parametrize(
    ("began", "ended", "delay"), [(-30, 10, 40), (-50, -20, 10), (-90, 60, 120), (-55, -45, 0), (-200, -70, 0)]
)
def test_after_an_outage_check_in_stays_open_for_as_long_as_it_was_out_of_reach(began, ended, delay):
    start = timezone.now() + 5 * HOUR
    tournament = scheduled(players=2, starts_at=start, closes_at=start, check_in=3600)

    down_between(tournament, start + began * MINUTE, start + ended * MINUTE)

    assert (tournament.status, tournament.closes_at) == ("registration", tournament.starts_at)
    assert tournament.starts_at == start + delay * MINUTE
    assert told(notice_sentences.START_MOVED) == (players_of(tournament) if delay else [])


def test_a_start_that_an_outage_made_late_logs_and_tells_its_new_end():
    tournament = scheduled(swiss(2, 1, round_limit=DAY), players=2)
    start = tournament.starts_at

    down_between(tournament, start - HOUR / 2, start + HOUR)

    assert tournament.ends_by == start + 25 * HOUR
    assert tournament.acts.get(kind="delay").details == {"seconds": 3600}
    assert told(notice_sentences.END_MOVED) == players_of(tournament)


def test_a_draft_does_not_start_by_itself_in_time_that_an_outage_took():
    tournament = running(swiss(2, 1, round_limit=4 * DAY), review_rounds=True)
    due = tournament.rounds.draft().publishes_at

    down_between(tournament, due - HOUR, due + HOUR)

    assert tournament.rounds.draft().publishes_at == due + 2 * HOUR


def test_an_act_just_after_an_outage_does_not_publish_a_draft_that_the_outage_made_overdue():
    tournament = running(swiss(2, 1, round_limit=4 * DAY), review_rounds=True)
    due = tournament.rounds.draft().publishes_at
    outages.run_clocks_until(due - HOUR)

    acts.adjust(tournament, intent(tournament.organiser, now=due + HOUR), players_of(tournament)[0].username, 1)
    outages.run_clocks_until(due + HOUR)
    direct(tournament, due + HOUR)

    assert tournament.rounds.draft().publishes_at == due + 2 * HOUR


@pytest.mark.both_databases
@pytest.mark.parametrize(("limit", "turn"), [(None, 10), (DAY, 10), (24, 4)])
def test_clocks_start_once_slow_seating_and_dealing_are_done_and_the_end_holds(monkeypatch, limit, turn):
    tournament = scheduled(swiss(2, 1, round_limit=limit), players=2, clock={"per_turn": 10})
    promised = tournament.ends_by

    with time_machine.travel(tournament.starts_at, tick=False) as clock:
        for module, name, seconds in (formats, "next_round", 5), (dealing, "start_matches", 12):
            work = getattr(module, name)
            monkeypatch.setattr(module, name, lambda *given, w=work, s=seconds: (clock.shift(s), w(*given))[1])
        direct(tournament)
        seen_at = timezone.now().timestamp()

    live = LiveMatch.objects.get()
    assert LiveSeat.objects.exclude(turn=None).get().clock_started == pytest.approx(seen_at, abs=0.001)
    assert live.wake_at == live.deadline == pytest.approx(seen_at + turn, abs=0.001)
    assert tournament.ends_by == promised


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    ("repeat", "starts"),
    [
        ("weekly", [utc(2027, 3, 1), utc(2027, 3, 8), utc(2027, 3, 14, 23)]),  # 19:00 on Sunday
        ("daily", [utc(2027, 3, 13, 7, 30), utc(2027, 3, 14, 7, 30), utc(2027, 3, 15, 6, 30)]),  # 02:30 is skipped
        ("daily", [utc(2027, 11, 6, 5, 30), utc(2027, 11, 7, 5, 30), utc(2027, 11, 8, 6, 30)]),  # 01:30 comes twice
        ("monthly", [utc(2027, 1, 31, 17), utc(2027, 2, 28, 17), utc(2027, 3, 31, 16)]),
    ],
)
def test_a_series_in_new_york_keeps_its_local_time_and_starts_once_each_time(repeat, starts):
    assert [recurrence.next_start(starts[0], repeat, "America/New_York", after) for after in starts[:2]] == starts[1:]


def test_each_tournament_of_a_series_opens_the_next_until_the_last_date():
    start = timezone.now() + HOUR
    first = scheduled(
        players=2, starts_at=start, closes_at=start - HOUR / 2, repeat="daily", repeat_until=start + 50 * HOUR
    )

    for days in 0, 0, 1, 2, 3:
        direct(first, start + timedelta(days=days))

    series = Tournament.objects.order_by("starts_at")
    assert [one.status for one in series] == ["running", "cancelled", "cancelled"]
    assert [one.closes_at for one in series] == [start - HOUR / 2 + timedelta(days=days) for days in range(3)]


def test_a_copy_has_the_same_settings_and_no_entrants():
    original = running(swiss(4, 2), capacity=8, rated=False)
    starts_at = original.starts_at + timedelta(days=7)

    [copy] = {creating.clone(original, intent(original.organiser), starts_at) for _ in range(2)}

    assert plans.plan_of(copy) == replace(plans.plan_of(original), starts_at=starts_at)
    assert (copy.status, copy.entries.count()) == ("draft", 0)


def test_the_outlook_shows_tables_repeats_visits_and_ends():
    roomy = plan(swiss(4, 2, round_limit=14 * DAY))

    look = outlook.outlook_of(roomy, 8)

    [stage] = look.stages
    assert ([(one.seats, one.count) for one in stage.rounds[0].tables], stage.repeats) == ([(4, 2)], 4)
    assert roomy.starts_at < look.likely_end < look.latest_end == roomy.starts_at + timedelta(days=28)
    assert (look.visits > 2, look.warnings) == (True, [])
    tight = outlook.outlook_of(plan(swiss(4, 2, round_limit=DAY), game="kaeng", options={}), 8)
    assert [warning.code for warning in tight.warnings] == ["limit_too_tight"]
