import pytest

from games.rules.wriggle import WRIGGLE
from tests.games.rules.playing import WriggleScene as wriggle


def test_the_snake_limit_grows_with_the_table():
    assert [WRIGGLE.settle(seats, {})["limit"] for seats in range(2, 9)] == [6, 7, 9, 11, 13, 15, 17]


@pytest.mark.parametrize(("seats", "most"), [(2, 6), (3, 4), (8, 4)])
def test_two_seats_may_grab_six_and_more_seats_four(seats, most):
    assert [action["count"] for action in wriggle(seats).legal()] == list(range(most + 1))


def test_seats_choose_in_any_order_and_only_once():
    table = wriggle(3).move(2, type="grab", count=3)

    assert (table.table.to_move, table.table.turn, table.table.legal(2)) == ((0, 1), 1, [])
    assert (table.view(2)["chosen"], table.view()["has_chosen"]) == (3, [False, False, True])


@pytest.mark.parametrize("onlooker", [1, None])
def test_until_the_reveal_a_withdrawal_looks_like_any_other_choice(onlooker):
    leaves, stays = (wriggle(3, eels=(5, 0, 0)).move(0, type="grab", count=count) for count in (0, 4))

    assert (leaves.view(onlooker), leaves.events(onlooker)) == (stays.view(onlooker), stays.events(onlooker))


def test_hands_are_filled_from_the_leader_and_snakes_go_to_the_centre():
    view = wriggle(3, leader=1).grab(1, 2, 3, bag="ee ess s").view()

    assert (view["eels"], view["snakes"], view["bag"]) == ([0, 2, 1], 3, {"eels": 48, "snakes": 14})


def test_a_seat_that_withdraws_scores_its_eels_and_returns_them_to_the_bag():
    table = wriggle(3, eels=(5, 0, 0)).grab(0, 1, 1, bag="e e")

    assert (table.view()["scores"], table.view()["bag"]["eels"], table.table.to_move) == ([5, 0, 0], 49, (1, 2))


def test_reaching_the_limit_busts_the_fullest_hand_and_the_others_score():
    table = wriggle(3, snakes=5, eels=(4, 4, 4)).grab(3, 2, 0, bag="ees es")

    assert table.last("outbreak")["bust"] == [0]
    assert (table.view()["scores"], table.view()["round"]) == ([0, 5, 4], 2)


def test_one_snake_short_of_the_limit_is_no_outbreak():
    assert wriggle(3, snakes=5).grab(1, 1, 1, bag="s e e").view()["snakes"] == 6


def test_equally_full_hands_all_go_bust_whoever_drew_the_snakes():
    assert wriggle(3, snakes=6).grab(2, 2, 1, bag="ee ee s").last("outbreak")["bust"] == [0, 1]


def test_a_lone_seat_plays_on_and_can_go_bust():
    table = wriggle(2, snakes=5).grab(0, 1, bag="e").grab(1, bag="s")

    assert (table.last("bust")["seat"], table.last("bust")["eels"]) == (1, 1)


def test_when_the_bag_runs_short_later_hands_get_what_is_left():
    table = wriggle(3, {"limit": 17}, snakes=15, eels=(16, 16, 16)).grab(3, 4, 4, bag="eee ss")

    assert [hand["eels"] + hand["snakes"] for hand in table.last("revealed")["hands"]] == [3, 2, 0]
    assert table.last("outbreak")["bust"] == [0]
    assert (table.last("withdrew"), table.last("escaped")["seat"]) == (None, 2)


def test_the_round_ends_when_everyone_has_withdrawn():
    assert wriggle(2).grab(0, 0).last("round_ended")["reason"] == "all_withdrew"


def test_the_last_seat_of_a_grab_leads_the_next():
    assert wriggle(3).grab(1, 1, 1, bag="eee").view()["leader"] == 2


def test_if_it_withdrew_the_next_seat_still_in_leads():
    assert wriggle(3).grab(0, 1, 0, bag="e").view()["leader"] == 1


def test_it_leads_the_next_round_even_if_it_withdrew():
    assert wriggle(3, snakes=6).grab(1, 1, 0, bag="se").view()["leader"] == 2


def test_the_match_ends_only_when_the_round_does():
    table = wriggle(2, scores=(18, 0), eels=(2, 0)).grab(0, 1, bag="e")

    assert table.table.result is None
    assert table.grab(0).table.result.scores == (20, 1)


def test_on_equal_scores_the_earlier_to_withdraw_is_lower():
    table = wriggle(3, scores=(20, 20, 19)).grab(0, 1, 1, bag="se").grab(0, 0)

    assert table.table.result.ranks == (3, 1, 1)


def test_a_bust_seat_has_not_withdrawn_but_a_zero_in_the_outbreak_has():
    result = wriggle(2, scores=(20, 20), snakes=5).grab(0, 1, bag="s").table.result

    assert (result.ranks, result.tiebreaks) == ((2, 1), (0, -1))


def test_a_table_on_which_nobody_scores_ends_after_round_thirty():
    table = wriggle(2)
    while table.table.to_move:
        table.grab(0, 0)

    assert (table.view()["round"], table.table.result.ranks) == (30, (1, 1))
