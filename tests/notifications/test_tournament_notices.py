from datetime import time, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.availability import vacations
from notifications import preferences
from notifications.categories import Category
from notifications.notice_text import moment_in_words
from notifications.push import subscriptions
from tests.harness.events import (
    DAY,
    at_once,
    decide_all,
    direct,
    intent,
    knockout,
    open_matches,
    running,
    scheduled,
    seated_at,
    swiss,
    told,
)
from tests.harness.play import bot
from tests.notifications.scenes import address_of, mails_at, minutes, reader
from tests.notifications.servers import Device
from tournaments import notice_sentences, notices
from tournaments.actions import acts
from tournaments.actions.entering import entries, rosters
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db

TOO_FAST = "too fast for email or push"


def text_for(user, now):
    return "\n".join(mail.body for mail in mails_at(now) if mail.to == [address_of(user)])


def soon():
    return timezone.now() + minutes(2)


def asleep():
    now = timezone.now()
    return reader(quiet_from=time((now.hour - 1) % 24), quiet_until=time((now.hour + 6) % 24))


def test_a_round_on_a_fast_clock_is_mailed_within_seconds_even_just_after_the_check_in_mail():
    ann, ben = reader(), reader()
    tournament = scheduled(players=[ann, ben], clock={"per_turn": 60}, check_in=600)
    opens = tournament.check_in_opens_at
    direct(tournament, opens)
    assert "Check in for" in text_for(ann, opens + minutes(2))
    for player in ann, ben:
        entries.check_in(tournament, intent(player, now=opens + minutes(3)))

    direct(tournament, tournament.starts_at)

    assert "Round 1 of “Friday cup” has started" in text_for(ann, tournament.starts_at + timedelta(seconds=6))


@pytest.mark.parametrize(
    ("stage", "settings", "can_wait"),
    [
        (swiss(), {"clock": {"per_turn": DAY}}, True),
        (swiss(), {"clock": {"per_turn": 600}}, False),
        (swiss(), {"clock": {"per_turn": 7200}, "allows_rest": False}, False),
        (swiss(round_limit=7200), {"clock": {"per_turn": 3600}}, False),
    ],
)
def test_a_round_waits_for_quiet_hours_to_end_only_if_its_clocks_do(stage, settings, can_wait):
    ann = asleep()
    preferences.choose(ann.pk, {"mail": [Category.ROUND_STARTED]})
    running(stage, players=[ann, reader()], **settings)

    assert ("has started" not in text_for(ann, soon())) == can_wait


def test_news_of_a_start_that_is_near_does_not_wait_for_quiet_hours_to_end():
    ann = asleep()
    tournament = scheduled(players=[ann])

    acts.remind(tournament, intent(tournament.organiser))

    assert "reminds you that “Friday cup” starts" in text_for(ann, soon())


@pytest.mark.slow
def test_a_reminder_to_move_is_sent_in_time_and_only_while_a_move_is_awaited():
    ann, ben = asleep(), reader()
    tournament = running(players=[ann, ben], game="wriggle", clock={"per_turn": 600})
    mails_at(soon())

    acts.remind(tournament, intent(tournament.organiser))
    assert "waiting for your move" in text_for(ann, soon())

    acts.remind(tournament, intent(tournament.organiser))
    decide_all(tournament)
    assert "waiting for your move" not in text_for(ben, soon() + minutes(40))


def test_nobody_is_asked_to_check_in_who_has_done_so_meanwhile():
    keen, slow = reader(), reader()
    tournament = scheduled(players=[keen, slow], check_in=7200)
    direct(tournament)

    entries.check_in(tournament, intent(keen))

    assert [mail.to for mail in mails_at(soon())] == [[address_of(slow)]]


def test_a_round_notice_names_its_stage_when_there_are_several():
    ann = reader()
    running(swiss(rounds=1), knockout(cut=2), players=[ann, reader()])

    assert "Stage 1, round 1 of “Friday cup” has started" in text_for(ann, soon())


def test_whoever_withdraws_before_the_mail_leaves_is_not_told_that_their_tables_are_ready():
    leaver, stayer = reader(), reader()
    tournament = running(at_once(), players=[leaver, stayer, reader(), reader()])

    entries.withdraw(tournament, intent(leaver))

    hearers = [mail.to for mail in mails_at(soon()) if "your tables are ready" in mail.body]
    assert [address_of(stayer)] in hearers
    assert [address_of(leaver)] not in hearers


def test_a_round_notice_gives_the_limit_as_it_stands_when_the_mail_leaves():
    ann = reader()
    tournament = running(at_once(round_limit=7 * DAY), players=[ann, reader()])

    acts.extend(tournament, intent(tournament.organiser), seconds=3 * DAY)

    limit = moment_in_words(tournament.rounds.first().ends_at)
    assert f"They end by {limit}" in text_for(ann, soon())


@pytest.mark.parametrize(("per_turn", "is_told"), [(60, True), (DAY, False)])
def test_players_on_a_fast_clock_hear_at_once_that_a_pause_is_lifted(per_turn, is_told):
    ann = asleep()
    tournament = running(players=[ann, reader()], clock={"per_turn": per_turn})
    acts.pause(tournament, intent(tournament.organiser))

    acts.resume(tournament, intent(tournament.organiser))

    assert ("running again" in text_for(ann, timezone.now() + timedelta(seconds=10))) == is_told
    assert bool(told(notice_sentences.RESUMED)) == is_told


def test_a_table_that_stays_paused_is_not_told_that_its_clocks_run():
    tournament = running(players=[reader() for _ in range(4)], clock={"per_turn": 60})
    disputed, other = open_matches(tournament)
    acts.pause(tournament, intent(tournament.organiser), match=disputed.pk)
    acts.pause(tournament, intent(tournament.organiser))

    acts.resume(tournament, intent(tournament.organiser))

    hearers = {mail.to[0] for mail in mails_at(soon()) if "running again" in mail.body}
    assert hearers == {address_of(player) for player in seated_at(other)}


def test_a_revoked_invitation_is_not_mailed_and_a_renewed_one_is_mailed_once():
    tournament, ann = scheduled(invitation_only=True), reader()

    def invite():
        entries.enter(tournament, intent(tournament.organiser), ann.username)

    def revoke():
        entries.withdraw(tournament, intent(tournament.organiser), ann.username)

    invite()
    revoke()
    assert mails_at(soon()) == []

    invite()
    revoke()
    invite()
    assert text_for(ann, soon()).count("invites you") == 1


def test_an_invitation_to_an_address_is_mailed_only_while_it_stands_and_again_when_renewed():
    tournament = scheduled()
    rosters.enter(tournament, intent(tournament.organiser), "ana@example.org\nben@example.org")
    tournament.invitations.filter(email="ben@example.org").delete()
    assert [mail.to for mail in mails_at(soon())] == [["ana@example.org"]]

    notices.invited_by_mail(tournament, list(tournament.invitations.all()), timezone.now())

    [again] = mails_at(soon())
    assert f"?invitation={tournament.invitations.get().code}" in again.body


def test_an_invitation_gives_the_start_as_it_stands_when_the_mail_leaves():
    tournament, ann = scheduled(), reader()
    entries.enter(tournament, intent(tournament.organiser), ann.username)

    Tournament.objects.update(starts_at="2040-05-06T07:08:00Z")

    assert "6 May, 07:08 UTC" in text_for(ann, soon())


def test_a_bots_owner_hears_of_its_check_in_and_once_of_a_cancellation():
    owner = reader()
    tournament = scheduled(players=[bot("Alpha", owner=owner), bot("Beta", owner=owner)], check_in=7200)
    direct(tournament)

    asked = text_for(owner, soon())
    assert "For your bot Alpha: Check in for “Friday cup”" in asked
    assert "For your bot Beta: Check in for “Friday cup”" in asked

    direct(tournament, tournament.starts_at)
    assert text_for(owner, tournament.starts_at + minutes(2)).count("is cancelled") == 1


@pytest.mark.slow
def test_a_bots_owner_hears_of_its_place_but_not_of_each_round_and_its_page_lists_the_entry(client):
    owner = reader()
    tournament = running(players=[bot("Alpha", owner=owner), reader()])
    assert text_for(owner, soon()) == ""

    decide_all(tournament)
    client.force_login(owner)

    assert "For your bot Alpha: “Friday cup” is over. You finished in place 1 of 2." in text_for(owner, soon())
    entries_card = client.get(reverse("bots:bot", args=["Alpha"])).text.split('id="entries"')[1].split("</section>")[0]
    assert tournament.get_absolute_url() in entries_card
    assert "Place 1" in entries_card


def test_an_entrant_whom_no_notice_reaches_is_warned_and_shown_the_cure(client, settings):
    def page_for(player):
        client.force_login(player)
        return client.get(tournament.get_absolute_url()).text

    settings.PUSH_HOSTS = ["push.example"]
    confirmed, unwilling, unconfirmed, pushed = reader(), reader(), reader(verified=False), reader(verified=False)
    tournament = scheduled(players=[confirmed, unwilling, unconfirmed, pushed])
    preferences.choose(unwilling.pk, {"mail": []})
    subscriptions.subscribe(pushed, **Device("https://push.example/a").form, now=timezone.now())

    assert "out-of-reach" not in page_for(confirmed) + page_for(pushed)
    assert "you have turned these notices off" in page_for(unwilling)
    assert f'href="{reverse("account_email")}">Confirm an address' in page_for(unconfirmed)

    settings.MAIL_TRANSPORT = "django.core.mail.backends.console.EmailBackend"
    assert "this site sends no email" in page_for(confirmed)


@pytest.mark.parametrize(("per_turn", "is_too_fast"), [(899, True), (900, False)])
def test_the_terms_say_that_a_clock_is_too_fast_exactly_when_its_turns_are_not_mailed(client, per_turn, is_too_fast):
    ann = reader()
    tournament = running(players=[ann, reader()], game="wriggle", clock={"per_turn": per_turn})
    match = tournament.rounds.get().fixtures.get().match
    client.force_login(ann)

    assert (TOO_FAST in client.get(tournament.get_absolute_url()).text) == is_too_fast
    assert (TOO_FAST in client.get(match.get_absolute_url()).text) == is_too_fast
    assert ("It is your turn" not in text_for(ann, soon())) == is_too_fast


def test_the_vacation_form_warns_of_events_that_will_not_wait(client):
    ann = reader()
    scheduled(players=[ann], name="Blitz", clock={"per_turn": 600}, check_in=600)
    scheduled(players=[ann], name="Leisurely")
    scheduled(players=[ann], name="Distant", starts_at=timezone.now() + timedelta(days=vacations.LONGEST_DAYS + 1))
    client.force_login(ann)

    page = client.get(reverse("accounts:settings")).text

    blitz, leisurely = page.split('id="vacation-tournaments"')[1].split("</ul>")[0].split("<li>")[1:]
    assert "You must check in" in blitz
    assert "You can run out of time" in blitz
    assert "will stop while you are away" in leisurely
