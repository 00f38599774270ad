from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from foundation.http import long_poll
from games.catalogue import OFFERINGS
from games.models import LiveMatch
from games.play import clock_changes, rulings
from tests.games.boards.pages import client_of, markup, post, read, words_of
from tests.games.boards.scenes import holding, is_over, may, people, reach
from tests.harness.play import move, person, seen_by, settle, staff, start

pytestmark = pytest.mark.django_db


def test_a_double_click_makes_one_move_and_shows_no_error():
    ana, _bo = players = people(2)
    match = start("kaeng", players)

    replies = [post(ana, match, type="draw", turn=1) for _ in range(2)]
    settle()
    replies.append(post(ana, match, type="draw", turn=1))

    assert [reply.status_code for reply in replies] == [302, 302, 302]
    assert len(seen_by(ana, match).view["hand"]) == 6


def test_a_stale_tab_changes_nothing_and_gets_the_current_board_with_the_reason():
    ana, bo = players = people(2)
    match = start("wriggle", players)
    move(ana, match, {"type": "grab", "count": 1})
    move(bo, match, {"type": "grab", "count": 1})

    reply = post(ana, match, count=0, turn=1)

    assert reply.status_code == 409
    assert "You have already made another move in turn 1." in words_of(reply)
    assert "How many will you grab?" in words_of(reply)
    assert seen_by(ana, match).legal


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"type": "discard"}, "Choose one or more cards"),
        ({"type": "discard", "cards": ["AS", "KS"]}, "all of the same rank"),
        ({"type": "discard", "cards": ["\0"]}, "not open to you"),
        ({}, "not open to you"),
        ({"type": "draw", "turn": "soon"}, "which turn"),
        ({"type": "draw", "turn": "9" * 30}, "does not await your move"),
    ],
)
def test_a_bad_form_is_refused_with_its_cause(fields, reason):
    ana, _bo = players = people(2)
    match = reach("kaeng", players, may("discard"))

    reply = post(ana, match, **fields)

    assert reply.status_code in (409, 422)
    assert reason in words_of(reply)
    assert seen_by(ana, match).legal


def test_only_a_seated_player_can_move():
    match = start("kaeng", people(2))

    signed_out = client_of(None).post(match.get_absolute_url(), {"type": "draw", "turn": 1}, follow=True)
    assert "/login/" in signed_out.redirect_chain[0][0]
    assert "Your move was not sent" in words_of(signed_out)
    assert post(person(), match, type="draw").status_code == 403


@pytest.mark.parametrize(
    ("hand", "fields"),
    [((4, 10), {"card": 10}), ((5, 10), {"card": 5, "target": 0}), ((0, 3), {"card": 3, "target": 1})],
)
def test_a_play_that_knocks_me_out_waits_for_confirmation(hand, fields):
    ana, _bo = players = people(2)
    match = reach("pets", players, holding(*hand), {"tokens": 1})

    assert "knocks you out of the round" in words_of(post(ana, match, type="play", **fields))
    assert seen_by(ana, match).legal

    post(ana, match, type="play", confirmed="yes", **fields)
    settle()
    assert seen_by(ana, match).view["out"] == [True, False]


def test_a_safe_play_needs_no_confirmation():
    ana, _bo = players = people(2)
    match = reach("pets", players, holding(5, 10))

    assert post(ana, match, type="play", card=5, target=1).status_code == 302


def test_what_i_learned_is_shown_to_me_alone():
    ana, bo, _cy = players = people(3)
    match = reach("pets", players, lambda table: table.turn == 1 and holding(4, 8)(table))

    move(ana, match, {"type": "play", "card": 8, "target": 2})

    assert f"4 Shell Shield in the hand of {players[2].username} Still true" in read(ana, match)
    assert "in the hand of" not in read(bo, match) + read(None, match)


def test_a_rival_and_a_spectator_get_the_same_page_whatever_is_in_a_closed_fist():
    ana, bo = players = people(2)
    withdrawn, greedy = start("wriggle", players), start("wriggle", players)
    move(ana, withdrawn, {"type": "grab", "count": 0})
    move(ana, greedy, {"type": "grab", "count": 6})

    assert markup(bo, withdrawn) == markup(bo, greedy)
    assert markup(None, withdrawn) == markup(None, greedy)
    assert "Grab 6 pieces" in read(ana, greedy)


@pytest.mark.parametrize("game", ["pets", "kaeng"])
def test_a_spectator_gets_the_same_page_whatever_was_dealt_and_nobody_gets_the_seed(game):
    players = people(3)
    first, second = start(game, players), start(game, players)
    seed = LiveMatch.objects.values_list("seed", flat=True).get(pk=first.pk)

    for spectator in (staff(), None):
        assert markup(spectator, first) == markup(spectator, second)
    assert seed not in markup(players[0], first)


def test_a_round_that_ended_while_i_was_away_is_told_and_shown():
    ana, bo = players = people(2)
    match = reach("kaeng", players, lambda table: table.turn == 3)

    move(bo, match, {"type": "call"})

    page = client_of(ana).get(match.get_absolute_url())
    news = words_of(page).partition("Since your last move")[2].partition("Earlier moves")[0]
    assert f"{bo.username} called “Kaeng!”" in news
    assert "from the pot. " in news
    assert "Deal 2" in news
    assert b'id="recap-1-new" open' in page.content


def test_a_stand_in_and_a_resignation_are_told():
    ana, bo, cy = players = people(3)
    match = start("kaeng", players)

    settle(timezone.now() + timedelta(days=1, seconds=5))
    post(cy, match, intent="resign")
    settle()

    assert f"Time ran out for {ana.username}, so a stand-in moved instead." in read(bo, match)
    assert f"{cy.username} resigned. A stand-in took the seat." in read(bo, match)
    assert "You resigned from this match. A stand-in is playing your seat" in read(cy, match)


def test_a_missed_deadline_is_told_once_and_warns_only_who_missed_it():
    ana, bo, _cy = players = people(3)
    match = start("kaeng", players)

    settle(timezone.now() + timedelta(days=1, seconds=5))

    assert read(bo, match).count("Time ran out") == 1
    assert "You missed your last turn." in read(ana, match)
    assert "You missed your last turn." not in read(bo, match)


@pytest.mark.slow
def test_the_board_counts_down_the_misses_to_a_forfeit_and_a_move_clears_them():
    ana, bo = players = people(2)
    match, now = start("wriggle", players), timezone.now()

    def miss(day):
        move(bo, match, {"type": "grab", "count": 1}, now + timedelta(days=day - 1, minutes=day))
        settle(now + timedelta(days=day, minutes=day))
        return read(ana, match)

    assert "Miss the next 2, and you forfeit" in miss(1)
    assert "Miss the next one, and you forfeit" in miss(2)
    move(ana, match, now=now + timedelta(days=2, hours=1))
    assert "You missed" not in read(ana, match)


def test_a_deadline_says_whose_it_is_and_a_first_visit_gives_the_aim():
    ana, bo = players = people(2)
    match = start("wriggle", players)

    move(ana, match)

    assert ("Their deadline:" in read(ana, match), "Their deadline:" in read(bo, match)) == (True, False)
    assert ("Grab eels from" in read(ana, match), "Grab eels from" in read(bo, match)) == (False, True)


def test_those_caught_in_the_last_outbreak_are_not_said_to_have_withdrawn():
    players = people(3)
    match = reach("wriggle", players, lambda table: is_over(table) and table.view(0)["snakes"] >= 7, {"target": 5})

    page = client_of(None).get(match.get_absolute_url())

    seats = page.context["board"]["seats"]
    assert any(seat["bust"] for seat in seats)
    assert [seat["withdrew"] for seat in seats] == [not seat["catch"] for seat in seats]


def test_paused_clocks_show_no_deadline():
    ana, _bo = players = people(2)
    match = start("pets", players)
    assert "Deadline:" in read(ana, match)

    clock_changes.pause([match.pk], timezone.now())

    assert "The clocks are paused." in read(ana, match)
    assert "Deadline:" not in read(ana, match)


def test_after_moving_one_link_leads_to_the_most_urgent_other_table():
    ana, _bo = players = people(2)
    here, _later, urgent = (start("wriggle", players, per_turn=seconds) for seconds in (60, 900, 300))

    move(ana, here)

    assert f'id="next-table" href="{urgent.get_absolute_url()}"' in markup(ana, here)


def test_a_board_that_is_up_to_date_waits_for_the_match_to_change():
    ana, _bo = players = people(2)
    match = start("wriggle", players)
    url = f"{match.get_absolute_url()}?after={seen_by(None, match).version}"

    waiting = client_of(None).get(url)
    move(ana, match)

    assert waiting.status_code == 204
    assert list(waiting.wsgi_request.META[long_poll.HOLD].topics) == [f"m:{match.pk}"]
    assert "Has chosen" in words_of(client_of(None).get(url))


def test_a_ruling_is_shown_with_its_reason_as_text():
    ana, bo = players = people(2)
    match = reach("pets", players, is_over, {"tokens": 1})

    rulings.rule(match.pk, [2, 1], "<script>late</script>", staff(), timezone.now())
    assert "You won!" in read(bo, match)
    assert "&lt;script&gt;late" in markup(ana, match)

    rulings.rule(match.pk, None, "Replayed", staff(), timezone.now())
    assert "This match is void" in read(ana, match)


@pytest.mark.parametrize("game", OFFERINGS)
def test_the_number_of_queries_does_not_grow_with_the_match(game):
    def queries(seats, turn):
        players = people(seats)
        match = reach(game, players, lambda table: table.turn >= turn and 0 in table.to_move)
        client = client_of(players[0])
        client.get(match.get_absolute_url())
        with CaptureQueriesContext(connection) as captured:
            assert "Your turn" in words_of(client.get(match.get_absolute_url()))
        return len(captured)

    assert queries(2, 1) == queries(5, 15)
