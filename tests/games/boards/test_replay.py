import pytest
from django.utils import timezone

from games.catalogue import OFFERINGS, rules_of
from games.models import Archive, Match
from games.play import rulings
from games.queries import archives, replays
from tests.games.boards.pages import client_of, post, read
from tests.games.boards.scenes import is_over, people, reach
from tests.harness.play import settle, staff, start

pytestmark = pytest.mark.django_db


def finished(game, seats=2):
    return reach(game, people(seats), is_over, rules_of(game).short_options)


def test_a_match_in_play_has_no_replay_even_for_staff():
    match = start("pets", people(2))

    reply = client_of(staff()).get(f"{match.get_absolute_url()}replay/?seat=all&advice=1")

    assert (reply.status_code, reply.url) == (302, match.get_absolute_url())


@pytest.mark.parametrize("game", OFFERINGS)
def test_the_start_the_middle_and_the_end_can_be_shown_from_a_seat_and_with_all_cards(game):
    match = finished(game)
    last = Archive.objects.get(pk=match.pk).turn - 1

    for step in (0, last // 2, last):
        for seat in ("all", 1):
            page = read(None, match, f"replay/?step={step}&seat={seat}")
            assert f"Turn {step} of {last}" in page
            assert ("The match is over." in page) == (step == last)


def test_a_seat_sees_only_its_own_deal_and_all_cards_shows_every_one():
    match = finished("kaeng", 3)

    assert read(None, match, "replay/?seat=1").count(" was dealt ") == 1
    assert read(None, match, "replay/?seat=all").count(" was dealt ") == 3


@pytest.mark.parametrize("query", ["step=-1&seat=x", "step=99999&seat=99", "step=²", f"step={'9' * 5000}"])
def test_an_impossible_step_or_seat_shows_a_possible_one(query):
    assert "What just happened" in read(None, finished("pets"), f"replay/?{query}")


def test_the_fairness_check_passes_and_fails_as_it_should():
    match = finished("pets")
    assert "The seed matches the fingerprint" in read(None, match, "replay/")

    Match.objects.filter(pk=match.pk).update(commitment="0" * 64)

    assert "This record fails its check." in read(None, match, "replay/")


def test_the_expert_is_asked_with_only_what_the_seat_knew(monkeypatch):
    match, sights = finished("kaeng"), []
    frames = replays.frames_of(archives.archive_of(match))
    other = next(action for action in frames[1].position.legal(0) if action != frames[2].moves[0].action)
    monkeypatch.setitem(OFFERINGS["kaeng"].bots, "expert", lambda sight, random: sights.append(sight) or other)

    assert "The expert would choose: Discard" in read(None, match, "replay/?step=1&seat=all&advice=1")
    [sight] = sights
    assert sight.view == frames[1].position.view(0)
    assert [fact["seat"] for fact in sight.events if fact["type"] == "dealt"] == [0]


@pytest.mark.parametrize("game", OFFERINGS)
def test_the_real_expert_has_an_opinion(game):
    assert "The expert would" in read(None, finished(game), "replay/?seat=0&advice=1")


def test_matches_stopped_early_replay_and_a_void_one_gets_no_advice():
    ana, _bo = players = people(2)
    resigned, void = start("pets", players), reach("pets", players, lambda table: table.turn == 3)
    post(ana, resigned, intent="resign")
    settle()
    rulings.rule(void.pk, None, "Wrong table", None, timezone.now())

    assert f"{ana.username} resigned" in read(None, resigned, "replay/?step=9")
    assert "The next move" in read(None, void, "replay/?advice=1")
    assert "expert" not in read(None, void, "replay/?advice=1")
