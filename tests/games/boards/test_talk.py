"""Set phrases at the table."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts import blocks
from accounts.lifecycle.closing import close_account
from foundation.http import long_poll
from games import topics
from games.boards.pets.cards import CARDS
from games.models import Remark, TalkMute
from games.play import forfeits, talk
from games.setup import friendlies
from games.setup.start import Terms
from tests.games.boards.pages import client_of, markup, read, words_of
from tests.harness import events
from tests.harness.play import Api, bot, move, person, seen_by, settle, start
from tests.tournaments.in_person import nights

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    players = [person("ana"), person("bo", language="th"), person("cy")]
    return start("wriggle", players), *players


def send(player, match, **fields):
    return client_of(player).post(f"{match.get_absolute_url()}talk/", fields)


def said():
    return list(Remark.objects.order_by("pk").values_list("phrase", flat=True))


def watch(player, match, heard):
    return client_of(player).get(match.get_absolute_url(), {"after": seen_by(player, match).version, "heard": heard})


def test_each_player_reads_a_remark_in_their_own_language_and_a_spectator_not_at_all(table):
    match, ana, bo, cy = table

    assert send(ana, match, phrase="good_luck").status_code == 302

    assert "ana 😃 Good luck" in read(cy, match)
    assert "ana 😃 โชคดีนะ" in read(bo, match)
    for spectator in (None, person()):
        assert "Good luck" not in read(spectator, match)
        assert watch(spectator, match, heard=0).status_code == 204


def test_an_open_board_is_woken_and_gets_the_talk_alone_while_bots_see_no_change(table, monkeypatch):
    match, ana, _bo, cy = table
    api, woken = Api(cy), []
    paths = [f"matches/{match.pk}/", f"matches/{match.pk}/events/", "turns/"]
    before = [api.get(path).json() for path in paths]
    waiting = watch(cy, match, heard=0)
    monkeypatch.setattr(long_poll, "wake", woken.extend)

    send(ana, match, phrase="ouch")

    assert woken == [topics.of_talk(match.pk)]
    assert waiting.status_code == 204
    assert woken[0] in waiting.wsgi_request.META[long_poll.HOLD].topics
    news = watch(cy, match, heard=0)
    assert "ana 😣 Ouch" in words_of(news)
    assert 'id="board"' not in news.text
    assert watch(cy, match, heard=1).status_code == 204
    assert [api.get(path).json() for path in paths] == before


def test_no_card_can_be_named_by_one_remark_or_by_a_quick_run_of_them(table):
    match, ana, bo, cy = table
    assert len(talk.IN_PLAY) < len(CARDS)
    send(ana, match, phrase="ouch")

    for _turn in range(3):
        refused = send(ana, match, phrase="thanks")
        assert refused.status_code == 429
        assert "You can speak again in a few turns." in words_of(refused)
        assert 'name="phrase"' not in markup(ana, match)
        for player in (ana, bo, cy):
            if seen_by(player, match).legal:
                move(player, match, {"type": "grab", "count": 1})

    send(ana, match, phrase="thanks")
    assert said() == ["ouch", "thanks"]


def test_a_remark_sent_twice_is_said_once(table):
    match, ana, *_ = table

    assert [send(ana, match, phrase="ouch").status_code for _ in range(2)] == [302, 302]
    assert said() == ["ouch"]


@pytest.mark.parametrize(("phrase", "status"), [("I hold the King Cat", 422), ("", 422), ("good_game", 409)])
def test_only_the_phrases_on_offer_can_be_said(table, phrase, status):
    match, ana, *_ = table

    assert send(ana, match, phrase=phrase).status_code == status
    assert said() == []


def test_a_player_who_mutes_neither_hears_nor_speaks_until_they_unmute(table):
    match, ana, _bo, cy = table
    send(cy, match, intent="mute")
    send(ana, match, phrase="ouch")

    assert "Ouch" not in read(cy, match)
    assert watch(cy, match, heard=0).status_code == 204
    assert send(cy, match, phrase="thanks").status_code == 409

    send(cy, match, intent="unmute")
    assert "ana 😣 Ouch" in read(cy, match)


def test_a_blocked_players_talk_is_hidden_from_the_blocker_alone(table):
    match, ana, bo, cy = table
    blocks.block(cy, ana, timezone.now())

    send(ana, match, phrase="ouch")

    assert "remark-" not in markup(cy, match)
    assert watch(cy, match, heard=0).status_code == 204
    assert "remark-" in markup(bo, match)


@pytest.mark.slow
def test_after_the_match_each_closing_phrase_can_be_said_once_for_three_days(table):
    match, ana, bo, cy = table
    send(ana, match, phrase="well_played")
    forfeits.resign(match.pk, cy, timezone.now())
    settle()
    assert send(cy, match, phrase="ouch").status_code == 409
    forfeits.resign(match.pk, bo, timezone.now())
    settle()

    for phrase in ("well_played", "good_game", "well_played", "ouch"):
        send(ana, match, phrase=phrase)
    send(cy, match, phrase="thanks")

    assert said() == ["well_played", "well_played", "good_game", "thanks"]
    with time_machine.travel(timezone.now() + talk.OPEN_AFTER_THE_MATCH + timedelta(minutes=1)):
        assert send(ana, match, phrase="thanks").status_code == 409
        assert "ana 😁 Good game" in read(cy, match)


@pytest.mark.slow
def test_there_is_no_talk_without_another_person_before_the_deal_or_with_real_cards():
    ana, bo = person(), person()
    duplicate = events.running(events.duplicate(), players=[ana, bo])
    matches = [
        start("pets", [ana, bot()]),
        events.deals_of(duplicate, ana)[0],
        friendlies.open_table(ana, Terms("pets"), [ana, bo], timezone.now()),
        *events.open_matches(nights.night(players=[ana, bo], guests=["Lan"])),
    ]

    for match in matches:
        assert "Table talk" not in read(ana, match)
        assert send(ana, match, phrase="good_luck").status_code == 403


def test_talk_is_in_the_export_and_goes_with_the_account(table):
    match, ana, *_ = table
    send(ana, match, phrase="ouch")
    send(ana, match, intent="mute")

    export = client_of(ana).post("/accounts/export/").json()
    close_account(ana, timezone.now())

    assert [remark["phrase"] for remark in export["remarks"]] == ["ouch"]
    assert export["talk_muted"] is True
    assert said() == []
    assert not TalkMute.objects.exists()
