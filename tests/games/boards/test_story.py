"""The story of a match, held to its record."""

import re
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone, translation

from foundation.text.wording import say, you
from games.boards import presenter_of, story
from games.boards.pets.cards import CARDS
from games.boards.presenter import Scene
from games.boards.table import SeatedPlayer, names_of
from games.catalogue import OFFERINGS
from games.models import Archive
from games.play import forfeits
from games.queries import match_state
from games.referee import history, match_in_play, resolving
from games.rules.position import witnessed
from tests.games.boards.pages import client_of, plain
from tests.games.boards.scenes import people, random_match, reach
from tests.harness.play import move, seen_by, settle

OPTIONS = {"pets": {"tokens": 3}, "wriggle": {"target": 12}, "kaeng": {"deals": 2}}
# How the story begins the sentence that only the mover reads, or that all do, for each move.
MOVE_VERBS = {
    "pets": "played|put the top card|looked at",
    "wriggle": "reached for|chose to withdraw",
    "kaeng": "drew|discarded|flowed|called",
}


def play_with_misses(game, number):
    """Seat 0 misses about half of its deadlines, and so may forfeit. Now and then seat 1 resigns."""
    random, players = Random(number), people(2 + number % 2)
    match, now = reach(game, players, options=OPTIONS[game], per_turn=60), timezone.now()
    while (state := seen_by(None, match)).to_move:
        seat = state.to_move[-1]
        if seat == 0 and random.random() < 0.5:
            now += timedelta(seconds=90)
            resolving.resolve_timers(now, now.timestamp())
        elif seat == 1 and random.random() < 0.03:
            forfeits.resign(match.pk, players[1], now)
            resolving.resolve_moves(now)
        else:
            move(players[seat], match, random.choice(seen_by(players[seat], match).legal), now)
    return players, match


def whole_story(player, match):
    told = client_of(player).get(f"{match.get_absolute_url()}?story=all").context["story"]
    return [(int(line.key.split("-")[1]), plain(line.text)) for line in told.earlier + told.news]


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.parametrize("game", OFFERINGS)
def test_each_miss_is_told_once_and_each_move_is_put_down_to_whoever_made_it(game, monkeypatch):
    monkeypatch.setattr(match_in_play, "_random", Random(0))
    notes = set()
    for number in range(4):
        players, match = play_with_misses(game, number)
        steps = history.unpack(Archive.objects.get(pk=match.pk).steps)
        notes |= {step.reason for step in steps}
        for seat in match.seats.all():
            lines = whole_story(players[seat.number], match)
            moves = [step for step in steps if step.seat == seat.number and step.action]

            told = []
            for turn, text in lines:
                if found := re.match(f"(You|Your stand-in) ({MOVE_VERBS[game]})", text):
                    told.append((turn, found[1]))
            assert told == [(step.turn, "Your stand-in" if step.reason else "You") for step in moves]
            misses = [text for _turn, text in lines if re.match("Time ran out for you|You missed three", text)]
            assert len(misses) == seat.timeouts

    assert notes >= {"", "timeout", "absent", "left"}


@pytest.mark.django_db
def test_the_last_player_in_a_wriggle_round_is_told_of_each_grab_missed():
    ana, bo = players = people(2)
    match, now = reach("wriggle", players, options={"limit": 17}, per_turn=60), timezone.now()
    move(bo, match, {"type": "grab", "count": 0})

    for minutes in (2, 4):
        settle(now + timedelta(minutes=minutes))

    misses = [turn for turn, text in whole_story(ana, match) if text.startswith("Time ran out for you")]
    assert misses == [1, 2]


def test_a_miss_that_wins_a_round_does_not_hide_the_miss_that_opens_the_next():
    played = {"type": "played", "seat": 0, "card": 4, "target": None, "guess": None}
    missed = {"type": "stand_in", "seat": 0, "reason": "timeout"}
    events = [{"turn": turn, "round": turn, **fact} for turn in (1, 2) for fact in (missed, played)]
    names = names_of([SeatedPlayer("ana"), SeatedPlayer("bo")])

    told = story.story_of(presenter_of("pets"), Scene(names, 1, {}, events))

    assert [plain(line.text) for line in told.news] == 2 * [
        "Time ran out for ana, so a stand-in moved instead.",
        "The stand-in for ana played 4 Shell Shield.",
    ]


@pytest.mark.django_db
def test_a_miss_is_told_once_even_if_the_news_begins_between_its_two_moves():
    match = reach("kaeng", people(2), per_turn=60)
    settle(timezone.now() + timedelta(seconds=90))
    scene = Scene(["ana", "bo"], None, {}, match_state.events_of(match.pk, None), since=2)

    told = story.story_of(presenter_of("kaeng"), scene)

    assert sum("Time ran out" in line.text for line in told.earlier + told.news) == 1


@pytest.mark.slow
@pytest.mark.parametrize("game", OFFERINGS)
def test_the_reader_is_called_you_in_good_english(game):
    names = names_of([SeatedPlayer("ana", is_me=True), SeatedPlayer("bo"), SeatedPlayer("cy")])
    sentences = set()
    for number in range(40):
        *_, (_seed, _table, log, _moves) = random_match(game, 3, {}, number)
        events = [fact for turn, happened in log for fact in witnessed(happened, 0, turn)]
        told = story.story_of(presenter_of(game), Scene(names, 0, {}, events))
        sentences |= {plain(line.text) for line in told.news}

    wrong = r"\bana\b|\b[Yy]ou (was|is|has)\b|^You .*(their|and is)|. You\b|^you|of you\b|[.!]\.$"
    assert [sentence for sentence in sentences if re.search(wrong, sentence)] == []
    assert any(sentence.startswith("You ") for sentence in sentences)


def test_you_has_its_capital_only_at_the_start_in_each_language():
    with translation.override("vi"):
        assert plain(say("%(one)s và %(other)s", one=you(), other=you())) == "Bạn và bạn"


def test_a_name_that_ends_in_a_stop_ends_the_sentence():
    assert plain(say("Bo played %(card)s.", card=CARDS[9].tag)) == "Bo played 9 No Petting!"
    assert say("Bo beat %(player)s.", player="J.R.") == "Bo beat J.R."
    assert say("Bo beat %(player)s.", player="Cy") == "Bo beat Cy."
