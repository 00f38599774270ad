from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from msgspec.structs import replace

from tests.harness.events import direct, intent, refused, scheduled, told
from tests.harness.play import person
from tests.tournaments.organiser.browsing import manage, open_page
from tournaments import notice_sentences
from tournaments.actions import acts, creating
from tournaments.actions.entering import entries, rosters
from tournaments.models import Tournament
from tournaments.policy import plans, recurrence
from tournaments.queries import schemas

pytestmark = pytest.mark.django_db

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)
NEW_YORK = "America/New_York"


def local(*parts):
    return datetime(*parts, tzinfo=ZoneInfo(NEW_YORK)).astimezone(UTC)


FRIDAY = local(2040, 1, 13, 19)


def weekly(**settings):
    return scheduled(**{"starts_at": FRIDAY, "repeat": "weekly", "time_zone": NEW_YORK} | settings)


def edit(tournament, move_later_editions=False, **changes):
    plan = replace(plans.plan_of(tournament), **changes)
    return creating.edit(tournament, intent(tournament.organiser), plan, move_later_editions=move_later_editions)


def following(tournament):
    direct(tournament, tournament.starts_at)
    return tournament.next_edition()


@pytest.mark.parametrize(
    "days", [[(1, 13), (2, 10), (3, 9), (4, 13)], [(3, 30), (4, 27), (5, 25), (6, 29)]], ids=["second", "fifth"]
)
def test_a_monthly_weekday_keeps_its_week_and_a_fifth_becomes_the_last(days):
    starts = [local(2040, month, day, 19) for month, day in days]

    assert [recurrence.next_start(starts[0], "monthly_weekday", NEW_YORK, after) for after in starts[:-1]] == starts[1:]


def test_editions_are_numbered_and_share_one_recurrence():
    first = weekly(repeat="monthly_weekday")
    second = following(first)
    third = following(second)

    states = schemas.tournament_states([first, second, third, scheduled()], None)

    assert [(one.edition, one.previous) for one in states] == [(1, None), (2, first.pk), (3, second.pk), (None, None)]
    assert [one.recurrence for one in states] == [first.recurrence_id] * 3 + [None]
    assert third.starts_at == local(2040, 3, 9, 19)


@pytest.mark.parametrize("shift", [DAY, -DAY])
def test_moving_one_edition_leaves_the_later_ones_and_their_entry_times(shift):
    first = weekly(opens_at=FRIDAY - 3 * DAY)

    edit(first, starts_at=FRIDAY + shift)
    edit(first, name="Renamed")

    second = following(first)
    assert (second.starts_at, second.opens_at) == (FRIDAY + WEEK, FRIDAY + WEEK - 3 * DAY)


def test_the_later_editions_move_when_asked_at_once_or_afterwards():
    at_once, afterwards = weekly(), weekly()

    manage(at_once, "settings").press("Save", starts_at="2040-01-14T19:00", move_later_editions="on")
    at_once.refresh_from_db()
    edit(afterwards, starts_at=FRIDAY + DAY)
    assert edit(afterwards, move_later_editions=True)
    assert not edit(afterwards, move_later_editions=True)

    assert [following(one).starts_at for one in (at_once, afterwards)] == [FRIDAY + DAY + WEEK] * 2


def test_a_drafts_start_sets_the_schedule():
    first = weekly(draft=True)

    edit(first, starts_at=FRIDAY + DAY)
    creating.open_registration(first, intent(first.organiser))

    assert following(first).starts_at == FRIDAY + DAY + WEEK


def test_entries_open_at_the_same_local_time_across_a_clock_change_and_in_a_copy():
    first = weekly(starts_at=local(2040, 3, 4, 19), opens_at=local(2040, 3, 2, 9))

    second = following(first)
    copy = creating.clone(first, intent(first.organiser), second.starts_at)

    assert [second.opens_at, copy.opens_at] == [local(2040, 3, 9, 9)] * 2
    assert following(second).opens_at == local(2040, 3, 16, 9)


def test_the_next_in_the_series_is_never_a_cancelled_one():
    first = weekly(players=2)
    second = following(first)

    acts.cancel(second, intent(second.organiser))
    third = second.next_edition()
    page = open_page(None, "tournaments:detail", first.pk).html
    assert (third.pk in page, second.pk in page) == (True, False)

    acts.cancel(third, intent(third.organiser), end_series=True)
    assert "Next in this series" not in open_page(None, "tournaments:detail", first.pk).text


def test_ending_the_series_from_a_running_edition_makes_the_open_one_the_last():
    first = weekly(players=2)
    second = following(first)

    acts.cancel(first, intent(first.organiser), end_series=True)

    assert following(second) is None


def test_a_last_date_before_the_start_is_refused():
    with refused("invalid_tournament"):
        weekly(repeat_until=FRIDAY - DAY)
    with refused("invalid_tournament"):
        edit(weekly(repeat_until=FRIDAY + DAY), starts_at=FRIDAY + WEEK)


@pytest.mark.parametrize("min_players", [2, 9], ids=["started", "cancelled"])
def test_an_invitation_only_series_invites_the_same_people_next_time(min_players):
    ana, ben, cheat, silent = (person() for _ in range(4))
    first = weekly(players=[ana, ben, cheat], invitation_only=True, min_players=min_players)
    entries.enter(first, intent(first.organiser), silent.username)
    rosters.enter(first, intent(first.organiser), "dee@example.org")
    acts.disqualify(first, intent(first.organiser), cheat.username)

    second = following(first)

    assert {entry.player: entry.status for entry in second.entries.all()} == dict.fromkeys(
        [ana, ben, silent], "invited"
    )
    assert second.invitations.get().email == "dee@example.org"
    assert {ana, ben} <= set(told(notice_sentences.INVITED))
    third = following(second)
    assert (third.entries.count(), third.invitations.count()) == (3, 0)


@pytest.mark.slow
def test_the_linked_editions_of_release_1_0_become_one_recurrence():
    """In the test's transaction, so the tables are put back when it ends."""
    if connection.vendor != "postgresql":
        pytest.skip("SQLite cannot change tables inside a transaction.")
    first, single = (
        weekly(opens_at=FRIDAY - DAY, repeat_until=FRIDAY + 9 * WEEK),
        scheduled(starts_at=FRIDAY + 9 * WEEK),
    )
    leaver, removed = person(), person()
    for player, by in (leaver, leaver), (removed, single.organiser):
        entries.enter(single, intent(player))
        entries.withdraw(single, intent(by), player.username)
    second = following(first)
    before = schemas.tournament_states([first, second, single], None)
    loader = MigrationExecutor(connection).loader
    [(key, migration)] = [item for item in loader.graph.nodes.items() if item[0][1].endswith("_recurrences")]
    connection.check_constraints()

    for step in migration.unapply, migration.apply:
        with connection.schema_editor() as editor:
            step(loader.project_state(key, at_end=False), editor)

    first, second, single = (Tournament.objects.get(pk=one.pk) for one in (first, second, single))
    after = schemas.tournament_states([first, second, single], None)
    assert [replace(one, recurrence=None) for one in after] == [replace(one, recurrence=None) for one in before]
    assert [entry.player for entry in single.entries.filter(removed=True)] == [removed]
    third = following(second)
    assert (third.edition, third.starts_at, third.opens_at) == (3, FRIDAY + 2 * WEEK, FRIDAY + 2 * WEEK - DAY)
