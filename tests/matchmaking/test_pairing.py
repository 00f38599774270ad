from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from matchmaking.pairing import PATIENCE, REPEAT_WAIT, Seeker, pair


def seeker(number, rating=1500, waited=3, owner=None, **more):
    return Seeker(number, owner or number, rating, waited, **more)


def tables_of(seekers, seats=2, **more):
    return sorted(sorted(one.id for one in table) for table in pair(seekers, seats, **more))


def test_near_ratings_sit_together_whatever_the_order_of_arrival():
    ratings = [1200, 1900, 1250, 1850, 1230, 1880]
    seekers = [seeker(number, rating, waited=100 - number) for number, rating in enumerate(ratings, 1)]
    assert tables_of(seekers, 3) == [[1, 3, 5], [2, 4, 6]]


def test_far_ratings_wait_for_better_company_but_not_for_ever():
    assert tables_of([seeker(1, 1000), seeker(2, 2400)]) == []
    assert tables_of([seeker(1, 1000, PATIENCE), seeker(2, 2400)]) == [[1, 2]]


def test_whoever_came_last_is_left_over():
    assert tables_of([seeker(1, waited=1), seeker(2, waited=9), seeker(3, waited=5)]) == [[2, 3]]


def test_the_same_company_is_avoided_only_when_others_wait():
    again = [seeker(1, recent_company=[2]), seeker(2, recent_company=[1])]
    assert tables_of(again) == [[1, 2]]
    strangers = [seeker(3, 1600, waited=9), seeker(4, 1600, waited=9)]
    assert tables_of(again + strangers) == [[1, 3], [2, 4]]


def test_the_company_met_longest_ago_comes_first():
    seekers = [seeker(1, waited=9, recent_company=[3, 2]), seeker(2, recent_company=[1]), seeker(3, recent_company=[1])]
    assert tables_of(seekers) == [[1, 3]]


def test_the_same_company_waits_a_moment_for_those_still_playing():
    def again(waited):
        return [seeker(1, waited=waited, recent_company=[2]), seeker(2, waited=waited, recent_company=[1])]

    assert tables_of(again(1), others_are_playing=True) == []
    assert tables_of(again(REPEAT_WAIT), others_are_playing=True) == [[1, 2]]


def test_an_owners_many_bots_do_not_hide_the_other_rivals():
    crowd = [seeker(number, owner=99, is_bot=True) for number in range(1, 40)]
    rivals = [seeker(50, 1400, is_bot=True), seeker(51, 1400, is_bot=True)]
    [table] = pair(crowd + rivals, 3)
    assert {one.owner for one in table} == {99, 50, 51}


def test_house_bots_fill_in_only_for_those_who_take_them_and_only_if_they_must():
    willing = [seeker(1, 1000, takes_house_bots=True), seeker(2, takes_house_bots=True)]
    assert tables_of([*willing, seeker(3)], 4) == [[1, 2]]
    assert tables_of([*willing, seeker(3, 2400)], 3) == [[1, 2, 3]]


ANY_SEEKER = st.fixed_dictionaries(
    {
        "owner": st.integers(100, 110),
        "rating": st.integers(1000, 2000),
        "waited": st.integers(0, 60),
        "is_bot": st.booleans(),
        "takes_outside_bots": st.booleans(),
        "takes_house_bots": st.booleans(),
        "recent_company": st.lists(st.integers(0, 20), max_size=4),
    }
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(ANY_SEEKER, max_size=20), st.integers(2, 5))
def test_no_table_breaks_a_rule(drawn, seats):
    seekers = [Seeker(id=number, **values) for number, values in enumerate(drawn)]
    tables = pair(seekers, seats)

    seated = [one.id for table in tables for one in table]
    assert len(seated) == len(set(seated))
    assert {one.id for one in seekers if one.takes_house_bots} <= set(seated)
    for table in tables:
        assert len(table) == seats or (len(table) < seats and all(one.takes_house_bots for one in table))
        assert all(one.owner != other.owner for one, other in combinations(table, 2))
        if any(one.is_bot for one in table):
            assert all(one.is_bot or one.takes_outside_bots for one in table)
