"""A ban's reason and end, what the banned player is told, and voiding tournament matches with it."""

import csv
import email.policy
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from allauth.account.models import EmailAddress
from django.apps import apps
from django.test import Client
from django.utils import timezone

from accounts.lifecycle import moderation
from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from accounts.models import Ban, User
from games.models import Match
from notifications import preferences
from notifications.models import Letter
from tests.accounts.visitors import PASSWORD, sign_in, signed_in, who
from tests.conduct.scenes import ban_on_the_page, previewed, throw
from tests.harness import events
from tests.harness.play import Api, bot, person, staff
from tournaments.actions.entering import entries

pytestmark = pytest.mark.django_db

URL = "/players/ann/ban/"


@pytest.fixture
def boss():
    return signed_in(staff("boss"))


@pytest.fixture
def ann():
    ann = person("ann", time_zone="Asia/Bangkok")
    ann.set_password(PASSWORD)
    ann.save()
    return ann


def in_days(days):
    return timezone.now() + timedelta(days=days)


def ban(user, reason="Why not.", days=None):
    return moderation.ban(user, staff(), timezone.now(), reason, in_days(days) if days else None)


def shut_out():
    return set(User.objects.filter(is_active=False))


def queued_mail():
    return email.message_from_bytes(bytes(Letter.objects.get().content), policy=email.policy.default)


def told_on_signing_in(name):
    return sign_in(name, follow=True).text


@time_machine.travel("2031-03-01 10:00Z", tick=False)
def test_the_banned_player_is_told_the_reason_and_the_end_and_the_ban_lifts_by_itself(ann):
    EmailAddress.objects.create(user=ann, email="ann@example.org", verified=True)
    robot = Api(bot(owner=ann))

    ban_on_the_page(signed_in(staff()), URL, reason="Rude <names>.", days=7)

    page, refusal = told_on_signing_in("ann"), robot.get("me/")
    assert ("Rude &lt;names&gt;." in page, "8 Mar 2031" in page) == (True, True)
    assert (refusal.status_code, refusal.json()["code"]) == (401, "invalid_token")
    assert "until 2031-03-08 10:00 UTC. The reason: Rude <names>." in refusal.json()["detail"]
    letter = queued_mail().get_content()
    assert ("Rude <names>." in letter, "8 Mar 2031, 17:00" in letter) == (True, True)

    moderation.lift_ended_bans(in_days(6.99))
    assert len(shut_out()) == 2
    moderation.lift_ended_bans(in_days(7))
    assert (who(sign_in("ann")), robot.get("me/").status_code) == ("ann", 200)
    assert [row["reason"] for row in export_of(ann, timezone.now())["bans"]] == ["Rude <names>."]


def test_the_mail_is_stored_with_the_ban_and_is_in_the_language_of_the_owners_browser(ann):
    EmailAddress.objects.create(user=ann, email="ann@example.org", verified=True)
    preferences.note_browser_language(ann.pk, "vi")

    ban(bot("robo", owner=ann))  # nothing that waits for a commit runs in this test

    letter = queued_mail()
    assert letter["To"] == "ann@example.org"
    assert ("robo" in letter["Subject"], "is banned" in letter["Subject"]) == (True, False)


def test_nobody_else_reads_the_reason(ann):
    ban(ann, "A secret.")
    browser = sign_in("ann").client
    assert "A secret." in browser.get("/accounts/inactive/").text

    profile = signed_in(person()).get("/players/ann/").text
    assert ("closed or banned" in profile, "A secret." in profile) == (True, False)
    assert "A secret." not in sign_in("ann", "a wrong password", follow=True).text
    assert "A secret." not in Client().get("/accounts/inactive/").text
    with time_machine.travel(in_days(1)):
        assert "A secret." not in browser.get("/accounts/inactive/").text


def test_a_bot_is_shut_out_until_both_its_own_ban_and_its_owners_have_ended(ann):
    brief, lasting = bot("brief", owner=ann), bot("lasting", owner=ann)
    ban(brief, days=1)
    ban(lasting, "It floods.")
    ban(ann, days=2)
    with events.refused("owner_banned"):
        moderation.unban(lasting, timezone.now())

    moderation.lift_ended_bans(in_days(1.5))
    assert shut_out() == {ann, brief, lasting}
    moderation.lift_ended_bans(in_days(3))
    assert shut_out() == {lasting}
    assert "It floods." in signed_in(ann).get("/bots/mine/lasting/").text

    close_account(ann, timezone.now())
    assert not Ban.objects.exists()


def test_a_new_ban_replaces_the_old_one_and_its_end(boss, ann):
    ban(ann, "First.", days=1)
    assert boss.get(URL).context["form"].initial == {"reason": "First.", "days": 1}
    ban_on_the_page(boss, URL, reason="Second.")

    moderation.lift_ended_bans(in_days(2))

    assert "Second." in told_on_signing_in("ann")
    boss.post(URL, {"intent": "lift"})
    assert shut_out() == set()
    assert "First." in boss.get(URL).text


def test_a_ban_from_the_first_release_holds_and_can_void_matches_afterwards(boss, ann):
    [match], with_owner, alone = throw(ann, person()), bot(owner=ann), bot(owner=person())
    User.objects.filter(pk__in=[ann.pk, with_owner.pk, alone.pk]).update(is_active=False)
    import_module("accounts.migrations.0007_record_earlier_bans").record(apps, None)
    assert {row.user for row in Ban.objects.all()} == {ann, alone}
    ban(alone.owner, days=1)

    moderation.lift_ended_bans(in_days(9999))
    page = told_on_signing_in("ann")
    assert ("None was recorded." in page, "Only if staff lift it" in page) == (True, True)

    ban_on_the_page(boss, URL, reason="Threw it.", void=[match.pk])
    assert Match.objects.get().status == "void"
    boss.post(URL, {"intent": "lift"})
    assert shut_out() == {alone}


@pytest.mark.slow
def test_nothing_is_done_without_a_reason_or_beyond_the_preview_and_a_repeat_changes_nothing(boss, ann):
    (first, second), [of_others] = throw(ann, person(), 2), throw(person(), person())
    _page, confirmation = previewed(boss, URL, reason="Threw it.", days=3, void=[first.pk])
    for change, status in [
        ({"reason": " "}, 422),
        ({"days": 0}, 422),
        ({"void": [of_others.pk]}, 422),
        ({"void": [first.pk, second.pk]}, 409),
        ({"days": ""}, 409),
    ]:
        assert boss.post(URL, confirmation | change).status_code == status
    assert shut_out() == set()

    assert [boss.post(URL, confirmation).status_code for _ in range(2)] == [302, 302]

    assert (Ban.objects.count(), first.rulings.count(), second.rulings.count()) == (1, 1, 0)


def test_the_admins_action_asks_for_a_reason(boss, ann):
    form = {"action": "ban", "_selected_action": ann.pk}
    assert "needs a reason" in boss.post("/admin/accounts/user/", form | {"reason": ""}, follow=True).text
    assert shut_out() == set()

    assert URL in boss.post("/admin/accounts/user/", form | {"reason": "Spam."}, follow=True).text
    assert "Spam." in told_on_signing_in("ann")


@pytest.mark.slow
@pytest.mark.parametrize("stage", [events.swiss(2, 2), events.knockout()], ids=["swiss", "knockout"])
def test_tournament_matches_are_voided_by_rulings_with_the_standings_that_the_preview_gave(boss, ann, stage):
    players = [person(), person(), person(), ann]
    tournament = events.running(stage, players=players)
    events.decide_all(tournament, best_first=players[::-1])
    before = {player.username: (rank, points) for player, rank, points in events.table_of(tournament)}
    won = list(ann.seats.values_list("match", flat=True))

    preview = ban_on_the_page(boss, URL, reason="Cheated.", void=won)

    [(_tournament, effects)] = preview.context["effects"].tournaments
    promised = {change.player: (change.rank_after, change.points_after) for change in effects.standings}
    tournament.refresh_from_db()
    assert "ann" in promised
    assert {
        player.username: (rank, points) for player, rank, points in events.table_of(tournament)
    } == before | promised
    assert ("will be kept as they are" in preview.text) == (stage["format"] == "knockout")
    assert (tournament.status, tournament.acts.filter(kind="rule").count()) == ("finished", 2)
    assert set(Match.objects.filter(status="void").values_list("pk", flat=True)) == set(won)


def test_the_api_and_the_file_tell_a_ban_from_a_withdrawal_until_the_player_is_back(ann):
    bo = person("bo")
    tournament = events.running(events.swiss(2, 5), players=[ann, bo, person(), person(), person(), person()])

    def said():
        replies = [Api().get(f"tournaments/{tournament.pk}/{route}/").json() for route in ("entries", "standings")]
        assert {row["player"] for row in replies[0]["results"] if row["status"] == "withdrawn"} == {"ann", "bo"}
        lines = csv.DictReader(Api().get(f"tournaments/{tournament.pk}/standings.csv").text.splitlines())
        in_file = [line["player"] for line in lines if line.get("withdrawn_by_ban") == "true"]
        return [*([row["player"] for row in reply["results"] if row["withdrawn_by_ban"]] for reply in replies), in_file]

    entries.withdraw(tournament, events.intent(bo))
    ban(ann, days=1)
    events.direct(tournament)
    assert said() == [["ann"]] * 3

    moderation.lift_ended_bans(in_days(2))
    entries.enter(tournament, events.intent(User.objects.get(pk=ann.pk)))
    entries.withdraw(tournament, events.intent(ann))
    assert said() == [[]] * 3
