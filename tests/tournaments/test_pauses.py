from datetime import UTC, datetime, timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.utils import timezone

from games.clocks import outages
from games.models import LiveMatch, LiveSeat
from tests.harness.events import (
    DAY,
    decide_round,
    direct,
    intent,
    open_matches,
    players_of,
    refused,
    running,
    seated_at,
    swiss,
    told,
)
from tests.harness.play import person, settle, staff
from tests.tournaments.organiser.browsing import open_page
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.models import Table, Tournament
from tournaments.queries import holdups

pytestmark = pytest.mark.django_db

HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 3, 1, tzinfo=UTC), tick=False) as traveller:
        yield traveller


class Scene:
    """Two tables, and a day for each of two rounds."""

    def __init__(self, **settings):
        self.tournament = running(swiss(2, 2, round_limit=DAY), **settings)
        self.matches = open_matches(self.tournament)
        self.first = self.matches[0].pk
        self.times_at_first = self.times()

    def do(self, act, *arguments):
        return act(self.tournament, intent(self.tournament.organiser), *arguments)

    def times(self):
        self.tournament.refresh_from_db()
        limits = [LiveMatch.objects.get(pk=match.pk).ends_at for match in self.matches]
        return [*limits, self.tournament.rounds.first().ends_at.timestamp(), self.tournament.ends_by.timestamp()]

    def hours_moved(self):
        """Of each table's limit, the round's limit, and the latest end."""
        return [round((new - old) / 3600, 3) for old, new in zip(self.times_at_first, self.times(), strict=True)]

    def paused(self):
        return [LiveMatch.objects.get(pk=match.pk).paused_at is not None for match in self.matches]


@pytest.mark.slow
def test_the_limit_knocks_nobody_out_during_a_pause_and_gets_the_time_back(clock):
    scene = Scene()
    deadlines = dict(LiveSeat.objects.exclude(deadline=None).values_list("pk", "deadline"))
    clock.shift(10 * HOUR)
    scene.do(acts.pause)

    clock.shift(20 * HOUR)
    settle()
    scene.do(acts.resume)

    assert scene.hours_moved() == [20, 20, 20, 20]
    for seat in LiveSeat.objects.filter(pk__in=deadlines):
        assert seat.deadline == pytest.approx(deadlines[seat.pk] + 20 * 3600, abs=0.01)
    assert told(notice_sentences.END_MOVED) == players_of(scene.tournament)


def test_one_tables_pause_moves_only_its_own_limit_and_the_end_makes_room_once(clock):
    scene = Scene()
    for match, hours in zip(scene.matches, (3, 2), strict=True):
        scene.do(acts.pause, match.pk)
        clock.shift(hours * HOUR)
        scene.do(acts.resume, match.pk)

    assert scene.hours_moved() == [3, 2, 0, 3]


def test_resuming_the_tournament_leaves_a_disputed_table_paused(clock):
    scene = Scene()
    scene.do(acts.pause, scene.first)
    clock.shift(HOUR)
    scene.do(acts.pause)
    clock.shift(2 * HOUR)

    for _ in range(2):
        scene.do(acts.resume)
    assert scene.paused() == [True, False]

    clock.shift(4 * HOUR)
    scene.do(acts.resume, scene.first)
    assert (scene.paused(), scene.hours_moved()) == ([False, False], [7, 2, 2, 7])


def test_a_table_stays_paused_for_as_long_as_the_tournament_is(clock):
    scene = Scene()
    scene.do(acts.pause)
    with refused("paused"):
        scene.do(acts.resume, scene.first)

    scene.do(acts.pause, scene.first)
    clock.shift(HOUR)
    scene.do(acts.resume, scene.first)
    assert scene.paused() == [True, True]

    scene.do(acts.resume)
    assert (scene.paused(), scene.hours_moved()) == ([False, False], [1, 1, 1, 1])


def test_a_forgotten_pause_of_the_tournament_ends_by_itself_with_notice(clock):
    scene = Scene()
    scene.do(acts.pause)

    clock.shift(23 * HOUR)
    direct(scene.tournament)
    assert scene.paused() == [True, True]
    clock.shift(HOUR)
    direct(scene.tournament)

    assert (scene.paused(), scene.hours_moved()) == ([False, False], [24, 24, 24, 24])
    assert set(told(notice_sentences.PAUSE_ENDED)) == {scene.tournament.organiser, *players_of(scene.tournament)}
    assert scene.tournament.acts.get(kind="resume").by is None


@pytest.mark.slow
def test_a_forgotten_table_is_flagged_and_its_pause_ends_by_itself(clock):
    tournament = running(swiss(2, 2, round_limit=7 * DAY), players=2)
    [match] = open_matches(tournament)
    acts.pause(tournament, intent(tournament.organiser), match.pk)
    assert holdups.holdups_of(tournament, timezone.now()).matches[0].flags == ["paused"]
    assert holdups.holdups_of(tournament, timezone.now() + 25 * HOUR).matches[0].flags == ["paused", "forgotten"]

    clock.shift(7 * 24 * HOUR)
    settle()

    assert (open_matches(tournament), LiveMatch.objects.get().paused_at) == ([match], None)
    assert set(told(notice_sentences.TABLE_PAUSE_ENDED)) == {tournament.organiser, *seated_at(match)}


def test_with_no_limit_a_pause_lasts_until_it_is_lifted(clock):
    tournament = running()
    acts.pause(tournament, intent(tournament.organiser))

    clock.shift(1000 * HOUR)
    direct(tournament)

    assert (tournament.paused_at is not None, tournament.wake_at) == (True, None)


def test_an_outage_during_a_pause_is_given_back_once(clock):
    scene = Scene()
    scene.do(acts.pause, scene.first)
    clock.shift(HOUR)
    scene.do(acts.resume, scene.first)
    scene.do(acts.pause)
    outages.run_clocks_until(timezone.now())

    clock.shift(2 * HOUR)
    outages.run_clocks_until(timezone.now())
    direct(scene.tournament)
    scene.do(acts.resume)

    assert scene.hours_moved() == [3, 2, 2, 3]


def test_a_last_round_that_ends_late_during_a_pause_still_ends_by_ends_by(clock):
    tournament = running(swiss(2, 1, round_limit=DAY), players=2)
    clock.shift(10 * HOUR)
    acts.pause(tournament, intent(tournament.organiser), open_matches(tournament)[0].pk)

    clock.shift(20 * HOUR)
    decide_round(tournament)

    assert tournament.finished_at <= tournament.ends_by


def test_a_draft_gets_a_pauses_time_back(clock):
    tournament = running(swiss(2, 1, round_limit=4 * DAY), review_rounds=True)
    due = tournament.rounds.draft().publishes_at
    acts.pause(tournament, intent(tournament.organiser))

    clock.shift(72 * HOUR)
    acts.resume(tournament, intent(tournament.organiser))
    direct(tournament)

    assert tournament.rounds.draft().publishes_at == due + 72 * HOUR


def test_an_organiser_cannot_resume_their_own_table():
    host = person(is_organiser=True)
    tournament = running(players=[host, person()], organiser=host)
    [match] = open_matches(tournament)
    acts.pause(tournament, intent(staff()), match.pk)

    with refused("own_table"):
        acts.resume(tournament, intent(host), match.pk)


def test_no_page_promises_the_rounds_end_while_a_table_is_paused():
    scene = Scene()
    assert "Ends by" in open_page(None, "tournaments:rounds", scene.tournament.pk).text

    scene.do(acts.pause, scene.first)

    text = open_page(None, "tournaments:rounds", scene.tournament.pk).text
    assert ("Ends by" in text, "Paused" in text) == (False, True)


def test_pauses_from_before_an_upgrade_are_told_apart_and_end_by_themselves(clock):
    scene = Scene()
    scene.do(acts.pause, scene.first)
    clock.shift(HOUR)
    scene.do(acts.pause)
    Table.objects.update(paused_at=None)  # as release 1.0.0 stored them
    Tournament.objects.update(wake_at=None)

    migration = import_module("tournaments.migrations.0004_pauses_of_single_tables")
    migration.note_running_pauses(apps, SimpleNamespace(connection=connection))

    assert [table.paused_at is not None for table in Table.objects.all()] == [True, False]
    clock.shift(24 * HOUR)
    direct(scene.tournament)
    assert scene.paused() == [False, False]
