"""The presenters, over many random matches and without a database."""

import re

import pytest
from django.http import QueryDict
from django.template.loader import render_to_string

from foundation.text.wording import duration, roughly, say
from games.boards import presenter_of, story
from games.boards.presenter import Scene
from games.boards.table import SeatedPlayer, names_of, table_context
from games.catalogue import OFFERINGS, rules_of
from games.rules.position import witnessed
from tests.games.boards.pages import plain
from tests.games.boards.scenes import random_match

PLAYERS = [SeatedPlayer(name) for name in ("ana", "<b>bo", "สมชาย", "100%s")]
NAMES = names_of(PLAYERS)
OPTIONS = {"kaeng": {"special_hands": True}}
# Bookkeeping that the board shows, or that the next sentence tells.
UNTOLD = {"pets": {"drew"}, "wriggle": {"chose"}, "kaeng": {"drew"}}


def matches(game, count):
    for number in range(count):
        *_, (_seed, table, log, moves) = random_match(game, 2 + number % 3, OPTIONS.get(game, {}), number)
        yield table, log, moves


@pytest.mark.slow
@pytest.mark.parametrize("game", OFFERINGS)
def test_every_kind_of_fact_is_told_in_whole_sentences_with_names_kept_as_text(game):
    presenter, seen, told = presenter_of(game), set(), set()
    for table, log, _moves in matches(game, 30):
        names = NAMES[: len(table.result.ranks)]
        for event in (event for _turn, events in log for event in events):
            seen.add(kind := event.fact["type"])
            assert (kind in presenter.private_facts) == (event.to is not None)
            scene = Scene(names, None, {}, [{"turn": 1, "round": 1, **event.fact}])
            for line in story.story_of(presenter, scene).news:
                told.add(kind)
                assert "<b>bo" not in line.text
                assert not re.search(r"%\(|None", line.text)
                assert line.kind == "heading" or plain(line.text)[-1] in ".!”"

    assert len(seen) == len(rules_of(game).fact_types)
    assert seen - told <= UNTOLD.get(game, set())


@pytest.mark.parametrize("game", OFFERINGS)
def test_every_action_has_words_of_its_own_and_a_form_that_reads_back(game):
    presenter, words = presenter_of(game), {}
    for _table, _log, moves in matches(game, 10):
        for _seat, action in moves:
            form = QueryDict(mutable=True)
            for field, value in action.items():
                form.setlist(field, value if isinstance(value, list) else [str(value)])

            assert presenter.read(form) == action
            assert words.setdefault(presenter.describe(action, NAMES), action) == action


@pytest.mark.parametrize("game", OFFERINGS)
def test_a_board_draws_at_every_moment_for_the_mover_and_for_a_spectator(game):
    presenter = presenter_of(game)
    for _seed, table, log, _moves in random_match(game, 4, rules_of(game).short_options, 1):
        for seat in (*table.to_move[:1], None):
            events = [fact for turn, happened in log for fact in witnessed(happened, seat, turn)]
            legal = [] if seat is None else table.legal(seat)
            context = table_context(presenter, Scene(NAMES, seat, table.view(seat), events, legal), PLAYERS)
            page = render_to_string(presenter.template, context | {"may_move": legal, "shows_hand": seat is not None})

            assert page.count('class="seat-name"') == 4
            assert ("<button" in page) == bool(legal)
            assert "<b>bo" not in page


@pytest.mark.parametrize("game", OFFERINGS)
def test_every_option_has_a_label(game):
    assert list(presenter_of(game).options) == [option.name for option in rules_of(game).options]


def test_a_failed_call_says_who_paid_whom():
    ended = {"type": "round_ended", "reason": "failed_call", "caller": 0, "winners": [2]}
    ended["pot_shares"] = [{"seat": 2, "chips": 240}]
    ended["penalty_shares"] = [{"seat": 1, "chips": 120}, {"seat": 2, "chips": 120}]

    assert [plain(text) for text in presenter_of("kaeng").tell(ended, NAMES)] == [
        "The call failed: the lowest hand belonged to สมชาย.",
        "สมชาย took 240 chips from the pot.",
        "ana paid 120 chips to <b>bo.",
        "ana paid 120 chips to สมชาย.",
    ]


def test_news_begins_at_the_last_move_made_in_person_before_this_visit():
    def turn_of_news(*deeds, to_move):
        events = [{"turn": turn, "type": kind, "seat": seat} for turn, kind, seat in deeds]
        return story.last_move(presenter_of("kaeng"), events, 0, to_move=to_move)

    round_of_play = [(1, "drew", 0), (2, "discarded", 0), (3, "flowed", 1)]
    assert turn_of_news(*round_of_play, to_move=True) == 2
    assert turn_of_news(*round_of_play, (4, "drew", 0), to_move=True) == 2
    assert turn_of_news(*round_of_play, (4, "flowed", 0), to_move=False) == 4
    assert turn_of_news(*round_of_play, (4, "stand_in", 0), (4, "flowed", 0), (5, "flowed", 1), to_move=True) == 2


def test_a_translation_cannot_bring_markup_into_a_page():
    assert say("<i>%(player)s</i>", player="<u>") == "&lt;i&gt;&lt;u&gt;&lt;/i&gt;"


def test_lengths_of_time_read_naturally():
    assert [duration(seconds) for seconds in (86_400, 129_600, 300, 90)] == [
        "1 day",
        "36 hours",
        "5 minutes",
        "90 seconds",
    ]
    assert [roughly(seconds) for seconds in (300_000.5, 100_000, 61.9)] == ["3 days", "27 hours", "61 seconds"]


def test_a_fresh_clock_shows_its_full_time_and_an_older_one_is_not_overstated():
    assert [roughly(days * 86_400) for days in (6.999, 6.8, 1.999, 0.999)] == ["7 days", "6 days", "2 days", "1 day"]
