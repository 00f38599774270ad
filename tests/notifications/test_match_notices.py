from datetime import time, timedelta

import pytest
from django.urls import reverse
from django.utils import translation

from accounts.names import display_name
from accounts.players import house_bots
from games import notices
from games.catalogue import OFFERINGS
from games.play import clock_changes, forfeits, rulings
from games.queries import match_state
from games.referee import resolving
from games.setup import friendlies
from games.setup.start import Terms, start_matches
from games.signals import OpenedTurn
from notifications.models import QueuedNotice
from tests.harness.play import bot, move
from tests.notifications.scenes import NOON, address_of, mails_at, minutes, reader

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

SOON = NOON + minutes(2)


def hours(count):
    return NOON + timedelta(hours=count)


def table(player, **terms):
    """Both seats are awaited at once."""
    return start_matches(Terms("wriggle", **terms), [[player, bot()]], NOON)[0]


def warnings_at(now):
    notices.warn_of_deadlines(now)
    return [mail for mail in mails_at(now + minutes(2)) if "A deadline is near" in mail.subject]


def test_turns_at_several_tables_come_in_one_mail_with_links_and_local_deadlines():
    ann = reader(time_zone="Asia/Ho_Chi_Minh")
    matches = [table(ann), table(ann)]

    [mail] = mails_at(SOON)

    assert all(match.get_absolute_url() in mail.body for match in matches)
    assert mail.body.count("Move by Tue 5 Mar, 19:00 +07.") == 2


@pytest.mark.parametrize("game", OFFERINGS)
def test_a_mail_is_the_same_whatever_was_dealt(game):
    players, bodies = [reader(), reader()], {}
    for deal in range(8):
        [match] = start_matches(Terms(game), [players], NOON)
        for mail in mails_at(SOON + minutes(30 * deal)):
            bodies.setdefault(mail.to[0], set()).add(mail.body.replace(match.pk, ""))

    assert {len(variants) for variants in bodies.values()} == {1}


def test_opening_turns_costs_the_referee_one_statement(django_assert_max_num_queries, monkeypatch):
    turns = [OpenedTurn(f"match{n}", reader().pk, 1, hours(24)) for n in range(5)]
    statements = []
    monkeypatch.setattr("foundation.db.sql.fetch", lambda query, params: statements.append(query.split()[0]))

    with django_assert_max_num_queries(0):
        notices.note_turns(turns, NOON)

    assert statements == ["INSERT"]


def test_a_player_who_has_moved_meanwhile_is_left_alone():
    ann = reader()
    move(ann, table(ann), now=NOON + minutes(1))

    assert mails_at(SOON) == []


def test_a_player_who_has_seen_the_board_is_left_alone_until_the_deadline_nears(client):
    ann = reader()
    match = table(ann)
    client.force_login(ann)

    client.post(reverse("notifications:seen"), {"about": match.pk})

    assert mails_at(SOON) == []
    assert len(warnings_at(hours(18))) == 1


def test_a_house_bot_is_called_by_its_display_name_in_the_readers_language():
    [house_bot] = house_bots("easy", 1)
    start_matches(Terms("wriggle"), [[reader(language="th"), house_bot]], NOON)

    [mail] = mails_at(SOON)

    with translation.override("th"):
        assert display_name(house_bot.username) in mail.body


def test_a_fast_clock_sends_nothing():
    table(reader(), per_turn=600)
    notices.warn_of_deadlines(NOON + minutes(4))

    assert not QueuedNotice.objects.exists()


def test_one_warning_comes_in_the_last_quarter_of_the_time():
    table(reader())
    mails_at(SOON)

    assert warnings_at(hours(17.9)) == []
    [warning] = warnings_at(hours(18))
    assert "runs out on Tue 5 Mar, 12:00 UTC" in warning.body
    assert warnings_at(hours(20)) == []


def test_warnings_follow_a_pause():
    match = table(reader())
    clock_changes.pause([match.pk], hours(10))
    assert warnings_at(hours(19)) == []

    clock_changes.resume([match.pk], hours(20))

    assert warnings_at(hours(27)) == []
    assert "Tue 5 Mar, 22:00 UTC" in warnings_at(hours(28))[0].body


def test_an_extension_cancels_a_queued_warning_and_earns_a_new_one():
    match = table(reader())
    mails_at(SOON)
    notices.warn_of_deadlines(hours(18))

    clock_changes.extend([match.pk], timedelta(days=1))

    assert warnings_at(hours(18)) == []
    assert len(warnings_at(hours(42))) == 1


def test_a_deadline_inside_quiet_hours_is_warned_of_before_they_begin():
    table(reader(quiet_from=time(22), quiet_until=time(7)), per_turn=16 * 3600, allows_rest=False)  # ends at 04:00
    mails_at(SOON)

    assert warnings_at(hours(5.9)) == []
    assert len(warnings_at(hours(6.1))) == 1


def test_an_invitation_reaches_the_guests_who_have_not_answered():
    host, keen, slow = reader("Host"), reader(), reader()
    match = friendlies.open_table(host, Terms("pets"), [host, keen, slow], NOON)
    friendlies.accept(match.pk, keen, NOON)

    [mail] = mails_at(SOON)

    assert mail.to == [address_of(slow)]
    assert "Host invites you to play Power Hungry Pets." in mail.body


def test_those_who_waited_at_a_table_are_told_who_called_it_off():
    host, refuser, silent = reader(), reader("Ben"), reader()
    match = friendlies.open_table(host, Terms("pets"), [host, refuser, silent], NOON)

    friendlies.decline(match.pk, refuser, NOON)

    [mail] = mails_at(SOON)
    assert mail.to == [address_of(host)]
    assert "Ben called off your table of Power Hungry Pets." in mail.body


@pytest.mark.parametrize(("origin", "told"), [("friendly", 1), ("tournament", 0)])
def test_the_end_of_a_friendly_match_reaches_those_who_stayed(origin, told):
    ann, ben = reader(), reader("Ben")
    [match] = start_matches(Terms("wriggle", origin=origin), [[ann, ben]], NOON)
    forfeits.resign(match.pk, ben, NOON)
    resolving.resolve_moves(NOON)
    assert match_state.match_with_id(match.pk).is_over

    mails = mails_at(SOON)

    assert [(mail.to, "You won Wriggle Roulette against Ben." in mail.body) for mail in mails] == [
        ([address_of(ann)], True)
    ] * told


@pytest.mark.parametrize(("origin", "is_told"), [("queue", True), ("practice", False)])
def test_a_match_that_the_queue_filled_with_house_bots_is_no_practice(origin, is_told):
    [match] = start_matches(Terms("wriggle", origin=origin), [[reader(), *house_bots("easy", 1)]], NOON)

    rulings.rule(match.pk, [1, 2], "Decided for the test.", None, NOON)

    assert any("You won" in mail.body for mail in mails_at(SOON)) == is_told
