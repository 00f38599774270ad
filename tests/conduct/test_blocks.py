"""Every way in which one player can invite or meet another, after a block."""

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from accounts import blocks
from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from accounts.models import Block
from games.models import Match
from games.play import casual_games
from games.setup import friendlies, rematches
from games.setup.start import Terms
from tests.accounts.visitors import signed_in
from tests.harness.events import intent, refused, running, scheduled, told
from tests.harness.play import Api, bot, person, staff, start
from tests.matchmaking.scenes import join, names_at, resign, run
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.actions.entering import entries, rosters
from tournaments.director import starting
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann():
    return person("ann")


@pytest.fixture
def troll():
    return person("troll", is_organiser=True)


def block(by, player):
    blocks.block(by, player, timezone.now())


def table(host, *others):
    return friendlies.open_table(host, Terms("pets"), [host, *others], timezone.now())


def log_game(host, other):
    return casual_games.log_game(host, "pets", [host.username, other.username], [1, 2], None, timezone.now())[0]


def test_neither_a_blocked_player_nor_their_bot_invites_the_blocker_or_the_blockers_bot(ann, troll):
    annbot, trollbot = bot("annbot", owner=ann), bot("trollbot", owner=troll)
    block(ann, trollbot)

    for host in (troll, trollbot):
        for guest in (ann, annbot):
            reply = Api(host).post("matches/", {"game": "pets", "seats": [host.username, guest.username]})
            assert reply.status_code == 403
            assert f"{guest} does not accept invitations from you." in reply.text
    assert not Match.objects.exists()


def test_the_blocker_is_reminded_of_their_own_block_until_they_lift_it(ann, troll):
    block(ann, troll)
    with refused("blocked") as raised:
        table(ann, troll)
    assert "You have blocked troll" in raised.value.detail

    blocks.unblock(ann, troll)

    assert table(troll, ann).status == "waiting"


def test_a_match_in_play_goes_on_but_has_no_rematch_and_no_casual_game_is_logged(ann, troll):
    match = start("pets", [ann, troll])
    block(ann, troll)
    assert Match.objects.get().status == "playing"
    resign(ann, match)

    with refused("blocked"):
        rematches.rematch(match.pk, troll, timezone.now())
    with refused("blocked"):
        log_game(troll, ann)


def test_an_open_seat_beside_the_blocker_is_refused_whoever_opened_the_table(ann, troll):
    own, other = table(ann, None), table(person(), None, None)
    friendlies.accept(other.pk, ann, timezone.now())
    block(ann, troll)

    for match in (own, other):
        with refused("blocked"):
            friendlies.accept(match.pk, troll, timezone.now())


def test_waiting_invitations_end_and_open_seats_are_given_back(ann, troll):
    ended = [table(troll, ann), table(ann, troll), table(bot(owner=troll), ann), log_game(troll, ann)]
    with_open_seats, of_a_friend = table(ann, None, None), table(person(), ann, troll)
    friendlies.accept(with_open_seats.pk, troll, timezone.now())

    block(ann, troll)

    assert set(Match.objects.filter(ending="called_off", called_off_by=ann)) == set(ended)
    assert set(Match.objects.filter(status="waiting")) == {with_open_seats, of_a_friend}
    assert not with_open_seats.seats.filter(player=troll).exists()


def test_the_queue_seats_them_with_others_and_never_together(ann, troll):
    block(ann, troll)
    join(ann, outside_bots=True)
    join(troll, bot("trollbot", owner=troll))
    assert run(100) == []

    join(person("bo"), person("cy"), outside_bots=True)

    tables = names_at(*run(100))
    assert len(tables) == 2
    assert ["ann", "troll"] not in tables
    assert ["ann", "trollbot"] not in tables


def test_a_blocked_organiser_cannot_invite_by_name_by_roster_or_as_a_substitute(ann, troll):
    EmailAddress.objects.create(user=ann, email="ann@example.org", verified=True)
    coming, begun = scheduled(organiser=troll), running(organiser=troll)
    block(ann, troll)

    with refused("blocked"):
        entries.enter(coming, intent(troll), bot(owner=ann).username)
    with refused("blocked"):
        acts.invite_substitute(begun, intent(troll), "ann")
    [line] = rosters.enter(coming, intent(troll), "ann@example.org").players
    assert (line.outcome, line.detail) == ("refused", "ann does not accept invitations from you.")
    assert told(notice_sentences.INVITED) == []

    assert entries.enter(coming, intent(ann))[0].status == "entered"


def test_a_blocked_organiser_cannot_ask_a_player_back(ann, troll):
    tournament = running(players=[ann, person(), person(), person()], organiser=troll, invitation_only=True)
    entries.withdraw(tournament, intent(troll), "ann")
    block(ann, troll)

    with refused("blocked"):
        entries.enter(tournament, intent(troll), "ann")


def test_waiting_tournament_invitations_are_declined_and_places_are_kept(ann, troll):
    by_name, by_mail = scheduled(organiser=troll), scheduled(organiser=troll)
    entered, of_another = scheduled(organiser=troll, players=[ann]), scheduled()
    rosters.enter(by_mail, intent(troll), "ann@example.org")
    EmailAddress.objects.create(user=ann, email="ann@example.org", verified=True)
    for tournament in (by_name, of_another):
        entries.enter(tournament, intent(tournament.organiser), "ann")

    block(ann, troll)

    assert {entry.tournament for entry in ann.entries.all()} == {entered, of_another}
    assert not by_mail.invitations.exists()


def test_the_next_edition_does_not_invite_the_blocker(ann, troll):
    bo = person("bo")
    first = scheduled(organiser=troll, players=[ann, bo], invitation_only=True, repeat="weekly")
    block(ann, troll)

    starting.start(first, intent(troll))

    assert [entry.player for entry in Tournament.objects.get(edition=2).entries.all()] == [bo]


def test_oneself_ones_own_bot_and_the_house_cannot_be_blocked_and_blocks_have_a_limit(ann, troll, monkeypatch):
    for player in (ann, bot(owner=ann), person(kind="house"), person(kind="guest")):
        with refused("cannot_block"):
            block(ann, player)
    monkeypatch.setattr(blocks, "MOST_BLOCKS", 1)
    block(ann, troll)
    block(ann, troll)
    with refused("too_many_blocks"):
        block(ann, staff())


def test_a_block_is_in_the_blockers_export_alone_and_goes_when_either_account_closes(ann, troll):
    block(ann, troll)
    block(person(), ann)
    assert [row["name"] for row in export_of(ann, timezone.now())["blocks"]] == ["troll"]
    assert export_of(troll, timezone.now())["blocks"] == []

    close_account(ann, timezone.now())

    assert not Block.objects.exists()


def test_a_player_blocks_from_a_profile_and_unblocks_from_the_settings(ann, troll):
    browser, url = signed_in(ann), f"/players/{bot('trollbot', owner=troll)}/block/"
    assert url in browser.get("/players/trollbot/").text
    assert "the block is on its owner" in browser.get(url).text

    browser.post(url, {"intent": "block"})
    assert "/players/troll/block/" in browser.get("/accounts/settings/").text

    assert "You have blocked nobody" in browser.post("/players/troll/block/", {"intent": "unblock"}, follow=True).text
