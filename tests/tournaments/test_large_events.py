"""What is slow for a large tournament is done outside its lock, or only once."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.harness.events import decide_round, direct, intent, players_of, running, scheduled, swiss
from tests.harness.play import Api, person, staff
from tournaments import formats, log
from tournaments.actions import acts
from tournaments.actions.entering import entries, roster_judge, rosters
from tournaments.director import starting
from tournaments.formats import chaining, schedules
from tournaments.queries import cache, exports, snapshots

pytestmark = pytest.mark.django_db


def watch(monkeypatch, module, name):
    """For each call, how many transactions are open besides the test's own."""
    depths, original, tests_own = [], getattr(module, name), len(connection.atomic_blocks)

    def watched(*arguments):
        depths.append(len(connection.atomic_blocks) - tests_own)
        return original(*arguments)

    monkeypatch.setattr(module, name, watched)
    return depths


def test_the_director_draws_a_round_in_no_transaction(monkeypatch):
    tournament = running()
    draws = watch(monkeypatch, formats, "next_round")

    decide_round(tournament)

    assert (draws, tournament.rounds.count()) == ([0], 2)


@pytest.mark.parametrize("on_time", [True, False])
def test_a_leagues_schedule_is_made_in_no_transaction(on_time, monkeypatch):
    tournament = scheduled({"format": "league", "table_size": 3}, players=9)
    schedules.schedule.cache_clear()
    made = watch(monkeypatch, schedules, "share_seats")

    if on_time:
        direct(tournament, tournament.starts_at)
    else:
        starting.start(tournament, intent(tournament.organiser))

    assert (made, tournament.rounds.count()) == ([0], 1)


def test_a_roster_of_guests_takes_the_same_queries_however_long():
    def queries_for(count):
        tournament = scheduled(mode="in_person")
        with CaptureQueriesContext(connection) as queries:
            rosters.enter(tournament, intent(tournament.organiser), "\n".join(f"Guest {n}" for n in range(count)))
        assert tournament.entries.filter(player__known_as__organiser=tournament.organiser).count() == count
        return len(queries)

    assert queries_for(3) == queries_for(30)


def test_a_roster_is_judged_in_no_transaction(monkeypatch):
    tournament, judged = scheduled(), watch(monkeypatch, roster_judge.Judge, "rows")

    rosters.enter(tournament, intent(tournament.organiser), person().username)

    assert (judged, tournament.entries.count()) == ([0], 1)


def test_a_roster_is_judged_again_if_the_last_place_goes_meanwhile(monkeypatch):
    tournament, perform = scheduled(players=1, capacity=2), log.perform

    def after_another_entry(*arguments):
        entries.enter(tournament, intent(person()))
        return perform(*arguments)

    monkeypatch.setattr(log, "perform", after_another_entry)
    report = rosters.enter(tournament, intent(staff()), person().username)

    assert [row.outcome for row in report.players] == ["waiting"]


def test_a_correction_draws_only_a_few_of_a_long_swisss_rounds_again(monkeypatch):
    event = snapshots.load(running(swiss(2, 40))).event
    before = formats.play_out(event, lambda players: (1, 2))
    after = formats.play_out(event, lambda players: (2, 1))
    draws = watch(monkeypatch, chaining, "next_round")

    formats.knock_on(before, after)

    assert len(draws) == 2 * chaining.MOST_PAIRINGS_REDRAWN


def test_a_large_export_is_written_once_until_the_tournament_changes(monkeypatch):
    monkeypatch.setattr(cache, "LARGE_FILE", 10)
    tournament, written = running(), watch(monkeypatch, exports, "write_csv")
    path = f"tournaments/{tournament.pk}/standings.csv"

    first, again = Api().get(path).content, Api().get(path).content
    acts.adjust(tournament, intent(tournament.organiser), players_of(tournament)[3].username, 1)

    assert first == again != Api().get(path).content
    assert len(written) == 2
