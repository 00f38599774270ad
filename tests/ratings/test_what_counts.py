from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import RequestFactory
from django.utils import timezone

from accounts.players import house_bots
from games.models import Status
from games.play import forfeits, rulings
from games.queries import match_state
from ratings.ledger import repeat_limits
from ratings.models import Change, Result
from ratings.panels import rating_changes
from tests.harness.play import bot, move, person, seen_by, settle, start
from tests.ratings.scenes import catch_up, finish, histories, ratings

pytestmark = pytest.mark.django_db

TOO_LONG_TO_END_BY_ITSELF = {"target": 100}


def panel_of(match):
    return rating_changes(RequestFactory().get("/"), match_state.state_of(match.pk, None))


def let_the_clocks_run_out(match):
    for days in range(2, 60, 2):
        settle(timezone.now() + timedelta(days=days))
        match.refresh_from_db()
        if match.status == Status.FINISHED:
            return


def counted(match):
    return Change.objects.filter(result__match=match).exists()


def test_an_unrated_match_moves_nothing_and_says_why():
    match = finish([person(), person()], rated=False, origin="friendly")
    catch_up()

    assert ratings() == {}
    assert "set up as unrated" in panel_of(match)


def test_whoever_resigns_against_a_bot_is_rated_last_even_before_moving():
    ana = person("ana")
    match = start("wriggle", [ana, *house_bots("easy", 1)], rated=True, options=TOO_LONG_TO_END_BY_ITSELF)

    forfeits.resign(match.pk, ana, timezone.now())
    settle()

    assert ratings("wriggle")["ana"] < 1500


@pytest.mark.slow
def test_timing_out_on_purpose_against_a_bot_is_rated_as_last_place():
    ana = person("ana")
    match = start("wriggle", [ana, *house_bots("easy", 1)], rated=True, options=TOO_LONG_TO_END_BY_ITSELF)
    settle()
    move(ana, match)

    let_the_clocks_run_out(match)

    assert match.seats.get(player=ana).forfeit
    assert ratings("wriggle")["ana"] < 1500


def test_a_match_that_timed_out_before_two_seats_had_moved_is_unrated_until_it_is_ruled_on():
    players = [person("ana"), person("bo")]
    match = start("wriggle", players, rated=True, options=TOO_LONG_TO_END_BY_ITSELF)
    move(next(player for player in players if seen_by(player, match).legal), match)

    let_the_clocks_run_out(match)
    assert ratings("wriggle") == {}
    assert "timed out before two players had moved" in panel_of(match)

    rulings.rule(match.pk, [2, 1], "Played over the board.", None, timezone.now())
    catch_up()
    assert ratings("wriggle")["bo"] > 1500


def test_one_line_up_stops_counting_at_its_limit_until_the_window_moves_on():
    ana, bo, began = person(), person(), timezone.now() - timedelta(days=30)
    matches = [
        finish([ana, bo][:: (-1) ** number], origin="friendly", at=began + timedelta(hours=number))
        for number in range(repeat_limits.LINE_UP_LIMIT + 1)
    ]
    catch_up()
    late = finish([ana, bo], origin="friendly", at=began + repeat_limits.WINDOW - timedelta(seconds=1))
    in_a_tournament = finish([ana, bo], at=late.finished_at)
    catch_up()
    next_week = finish([ana, bo], origin="friendly", at=began + repeat_limits.WINDOW)
    catch_up()

    assert list(map(counted, [*matches[-2:], late, in_a_tournament, next_week])) == [True, False, False, True, True]
    assert "already had 20 rated matches in 7 days" in panel_of(late)
    before = histories()
    call_command("rebuild_ratings", verbosity=0)
    assert histories() == before


def test_tables_of_one_owners_bots_share_a_lower_limit_whoever_else_sits_there():
    owner = person()
    matches = [
        finish([bot(owner=owner), owner if number % 2 else bot(owner=owner), person()], origin="friendly")
        for number in range(repeat_limits.OWNER_LIMIT + 1)
    ]
    catch_up()

    assert list(map(counted, matches)) == [True] * repeat_limits.OWNER_LIMIT + [False]
    assert "belong to one owner" in panel_of(matches[-1])

    rulings.rule(matches[0].pk, None, "Void.", None, timezone.now())
    catch_up()
    assert list(map(counted, matches)) == [False] + [True] * repeat_limits.OWNER_LIMIT
    assert not Result.objects.filter(over_limit=True).exists()
    assert "void" in panel_of(matches[0])


def test_house_bots_of_one_level_are_one_opponent():
    ana, (first, second), (other,) = person(), house_bots("easy", 2), house_bots("normal", 1)

    assert (
        repeat_limits.circle_of([ana, first])
        == repeat_limits.circle_of([second, ana])
        != repeat_limits.circle_of([ana, other])
    )


def test_the_match_page_explains_each_change_once_it_is_known():
    match = finish([person("ana"), person("bo")])
    assert "being worked out" in panel_of(match)

    catch_up()

    panel = panel_of(match)
    assert "being worked out" not in panel
    assert all(part in panel for part in ("50%", "ahead", "behind", f"+{ratings()['ana'] - 1500:.1f}"))
