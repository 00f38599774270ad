from datetime import timedelta
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.models import Match
from games.play import rulings
from games.signals import results_changed
from ratings.ledger import intake, rebuilding, writing
from ratings.models import Change, Ledger, Notice, Result
from ratings.queries.current import current_ratings
from tests.harness.play import person, play_out, start
from tests.ratings.scenes import catch_up, finish, fresh_run, histories, ratings

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def season():
    """32 matches in which the better player always wins, which brings about a recalibration."""
    random, players, first_day = Random(1), [person() for _ in range(9)], timezone.now() - timedelta(days=90)
    truth, matches = [], []
    for day in range(32):
        table = random.sample(players, random.randint(2, 5))
        ranks = [sorted(table, key=players.index).index(player) + 1 for player in table]
        truth.append((table, ranks, first_day + timedelta(days=day)))
        matches.append(finish(table, ranks, at=truth[-1][2]))
        if day % 8 == 0 or day == 19:
            catch_up()
    catch_up()
    return truth, matches


def test_a_match_played_to_its_end_moves_its_players_ratings():
    players = [person(), person(), person()]
    match = start("pets", players, rated=True, options={"tokens": 1})

    play_out(players)

    now = current_ratings("pets", [player.pk for player in players])
    assert now[match.seats.get(rank=1).player_id].rating > 1500
    assert [rating.matches for rating in now.values()] == [1, 1, 1]


def test_the_site_gives_exactly_the_models_ratings_and_a_rebuild_changes_nothing(season):
    before, learned = histories(), Ledger.objects.values_list("calibration", "tally").get()
    assert ratings() == fresh_run(season[0])
    assert Change.objects.filter(table_size=0).exists()

    call_command("rebuild_ratings", "pets", verbosity=0)

    assert ratings() == fresh_run(season[0])
    assert histories() == before
    assert Ledger.objects.values_list("calibration", "tally").get() == learned


def test_only_a_known_game_can_be_rebuilt():
    with pytest.raises(CommandError, match="The games are: pets"):
        call_command("rebuild_ratings", "chess")


@pytest.mark.parametrize("rated", [True, False])
def test_only_a_rated_match_leaves_work_for_the_ledger(rated):
    finish([person("ana"), person("bo")], rated=rated)

    assert Notice.objects.exists() == rated


def test_a_match_that_is_announced_again_is_counted_once():
    match = finish([person("ana"), person("bo")])
    results_changed.send(Match, match_ids=[match.pk], now=timezone.now())
    catch_up()
    once = ratings()

    results_changed.send(Match, match_ids=[match.pk], now=timezone.now())
    catch_up()

    assert ratings() == once
    assert (Result.objects.count(), Change.objects.count(), Notice.objects.count()) == (1, 2, 0)


@pytest.mark.slow
@pytest.mark.parametrize("which", [0, 25, 31])
def test_correcting_an_old_match_gives_the_ratings_of_a_fresh_run(season, which):
    truth, matches = season
    table, ranks, at = truth[which]
    truth[which] = table, [len(ranks) + 1 - rank for rank in ranks], at

    rulings.rule(matches[which].pk, truth[which][1], "Entered upside down.", None, timezone.now())
    catch_up()

    assert ratings() == fresh_run(truth)
    partly_rewritten = histories()
    call_command("rebuild_ratings", verbosity=0)
    assert histories() == partly_rewritten


@pytest.mark.slow
def test_voiding_a_match_gives_the_ratings_of_a_run_without_it_and_can_be_undone(season):
    truth, matches = season

    rulings.rule(matches[3].pk, None, "Collusion.", None, timezone.now())
    catch_up()
    assert ratings() == fresh_run(truth[:3] + truth[4:])

    rulings.rule(matches[3].pk, truth[3][1], "Cleared on appeal.", None, timezone.now())
    catch_up()
    assert ratings() == fresh_run(truth)


def test_voiding_a_players_only_match_takes_them_off_the_board():
    match = finish([person(), person()])
    catch_up()

    rulings.rule(match.pk, None, "A mistake.", None, timezone.now())
    catch_up()

    assert (ratings(), histories()) == ({}, [])


@pytest.mark.slow
@pytest.mark.parametrize("voided", [False, True])
def test_a_preview_names_who_will_move_and_by_how_much_and_changes_nothing(season, voided):
    truth, matches = season
    ranks, before = None if voided else [1] * len(truth[2][1]), ratings()

    preview = intake.preview_ruling(matches[2], ranks)
    catch_up()
    assert ratings() == before

    rulings.rule(matches[2].pk, ranks, "As previewed.", None, timezone.now())
    catch_up()
    moved = {name: (before[name], after) for name, after in ratings().items() if abs(after - before[name]) >= 0.05}
    assert moved
    assert {each.player.name: (each.before, each.after) for each in preview.largest} == moved


def test_a_ruling_on_a_match_in_play_can_be_previewed():
    match = start("pets", [person("ana"), person("bo")], rated=True)

    preview = intake.preview_ruling(match, [2, 1])

    assert {each.player.name: each.points > 0 for each in preview.largest} == {"ana": False, "bo": True}
    assert not Result.objects.exists()


def rebuild_during(event):
    def progress(items, total, stage):
        if stage == "Rating":
            event()
            intake.record_due(timezone.now())
        return items

    writing.request_rebuild("pets")
    return rebuilding.rebuild("pets", progress)


@pytest.mark.slow
def test_a_match_that_ends_during_a_rebuild_is_kept(season):
    truth, _ = season
    truth.append((truth[0][0], truth[0][1], timezone.now()))

    assert rebuild_during(lambda: finish(*truth[-1][:2], at=truth[-1][2]))
    assert ratings() == fresh_run(truth)
    assert Change.objects.filter(table_size__gt=0).count() == sum(len(table) for table, _, _ in truth)


@pytest.mark.slow
def test_a_rebuild_gives_way_to_a_ruling_made_meanwhile(season):
    truth, matches = season

    assert not rebuild_during(lambda: rulings.rule(matches[0].pk, None, "Void.", None, timezone.now()))
    catch_up()
    assert ratings() == fresh_run(truth[1:])


def test_a_match_reported_late_is_replayed_where_it_was_counted():
    ana, bo = person(), person()
    finish([ana, bo])
    catch_up()
    finish([bo, ana], at=timezone.now() - timedelta(hours=1))
    catch_up()
    before = histories()

    call_command("rebuild_ratings", verbosity=0)

    assert histories() == before


def test_a_faulty_match_holds_up_no_other():
    faulty = finish([person()])
    finish([person("ana"), person("bo")])

    catch_up()

    assert ratings().keys() == {"ana", "bo"}
    assert list(Notice.objects.values_list("match", "failures")) == [(faulty.pk, 1)]


def test_current_ratings_come_in_one_query_and_newcomers_get_a_newcomers(django_assert_num_queries):
    ana, bo, cy = person(), person(), person()
    finish([ana, bo])
    finish([cy, ana], game="kaeng")
    catch_up()

    with django_assert_num_queries(1):
        now = current_ratings("pets", [ana.pk, cy.pk])

    assert now.keys() == {ana.pk, cy.pk}
    assert (now[ana.pk].rating, now[ana.pk].matches) == (ratings()[ana.username], 1)
    assert (now[cy.pk].rating, now[cy.pk].deviation, now[cy.pk].provisional) == (1500, 100, True)
    assert current_ratings("wriggle", [ana.pk])[ana.pk].matches == 0
