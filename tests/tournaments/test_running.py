from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from accounts.lifecycle.closing import close_account
from accounts.lifecycle.moderation import ban
from games.catalogue import OFFERINGS
from games.models import Match
from notifications.models import QueuedNotice
from tests.harness.events import (
    decide_all,
    decide_round,
    direct,
    intent,
    knockout,
    open_matches,
    players_of,
    running,
    scheduled,
    seated_at,
    swiss,
    table_of,
    told,
)
from tests.harness.play import bot, person, play_out, settle, staff, start
from tournaments import notice_sentences
from tournaments.actions import acts, rulings
from tournaments.actions.entering import entries
from tournaments.director import forecasts, starting
from tournaments.models import Forecast, Table, Tournament
from tournaments.queries import holdups, snapshots, standings, win_chances

pytestmark = pytest.mark.django_db


@pytest.mark.slow
@pytest.mark.both_databases
@pytest.mark.parametrize("game", OFFERINGS)
def test_a_scheduled_tournament_is_played_from_its_start_to_its_places(game):
    players = [bot() for _ in range(5)]
    tournament = scheduled(swiss(3, 2), game=game, players=players)

    settle(tournament.starts_at - timedelta(seconds=1))
    assert not Match.objects.exists()
    play_out(players, now=tournament.starts_at)

    tournament.refresh_from_db()
    assert (tournament.status, tournament.ending) == ("finished", "completed")
    assert list(Match.objects.values_list("status", "rated", "origin")) == [("finished", True, "tournament")] * 4
    places = {entry.player: entry.place for entry in tournament.entries.all()}
    assert places == {player: rank for player, rank, _ in table_of(tournament)}


def test_a_tournament_that_too_few_entered_is_cancelled_with_the_reason():
    tournament = scheduled(players=2, min_players=3)

    direct(tournament, tournament.starts_at)

    assert (tournament.status, tournament.reason) == ("cancelled", "Too few players had entered by the start.")
    assert QueuedNotice.objects.filter(category="event_over").count() == 3  # the organiser too


@pytest.mark.slow
def test_a_swiss_is_followed_by_a_knockout_of_its_best():
    tournament = running(swiss(4, 2), knockout(2, cut=4, matches_per_table=2), players=8)

    decide_all(tournament)

    assert list(tournament.rounds.values_list("stage", "number")) == [(0, 1), (0, 2), (1, 1), (1, 2)]
    assert table_of(tournament)[0][:2] == (players_of(tournament)[0], 1)
    assert Match.objects.count() == 4 + 2 * 3


def lines_of(tournament, player):
    rows = standings.with_entries(standings.standings_of(tournament, 0))
    return next([line.kind for line in row.lines] for row, entry in rows if entry.player == player)


@pytest.mark.slow
def test_five_players_in_five_rounds_have_one_bye_each():
    tournament = running(swiss(2, 5), players=5)

    decide_all(tournament)

    assert [lines_of(tournament, player).count("bye") for player in players_of(tournament)] == [1] * 5
    assert told(notice_sentences.BYE) == players_of(tournament)


@pytest.mark.slow
def test_four_players_in_three_rounds_never_meet_twice():
    tournament = running(swiss(2, 3), players=4)

    decide_all(tournament)

    assert len({frozenset(seated_at(match)) for match in Match.objects.all()}) == 6


@pytest.mark.parametrize("staying", [0, 1])
def test_when_all_or_all_but_one_withdraw_it_closes_with_a_reason(staying):
    tournament = running(swiss(2, 3), players=4)

    for player in players_of(tournament)[staying:]:
        entries.withdraw(tournament, intent(player))
    settle()
    direct(tournament)

    assert (tournament.status, tournament.reason) == ("finished", "Too few players were left to go on.")
    assert (Match.objects.count(), tournament.rounds.count()) == (2, 1)
    assert not tournament.entries.filter(place=None).exists()


@pytest.mark.slow
@pytest.mark.parametrize("lose", [close_account, lambda user, now: ban(user, staff(), now)])
def test_a_closed_or_banned_account_is_seated_no_more_and_its_results_survive(lose):
    tournament = running(swiss(2, 3), players=6)
    top = players_of(tournament)[0]
    decide_round(tournament)
    before = standings.standings_of(tournament)

    lose(top, timezone.now())
    direct(tournament)
    assert standings.standings_of(tournament) == before
    settle()
    decide_all(tournament)

    assert tournament.entries.get(player=top).status == "withdrawn"
    assert lines_of(tournament, top) == ["played", "played", "absent"]
    assert [seat.forfeit for seat in top.seats.order_by("pk")] == ["", "removed"]


@pytest.mark.slow
def test_leaving_before_each_pairing_and_returning_after_it_scores_absences_not_byes():
    tournament = running(swiss(2, 3), players=5)
    dodger = players_of(tournament)[-1]  # has the first bye

    for _ in range(2):
        entries.withdraw(tournament, intent(dodger))
        decide_round(tournament)
        entries.enter(tournament, intent(dodger))
    decide_round(tournament)

    assert lines_of(tournament, dodger) == ["bye", "absent", "absent"]


@pytest.mark.slow
def test_leaving_the_playoff_does_not_change_the_first_stages_table():
    tournament = running(swiss(2, 2), knockout(cut=4), players=6)
    decide_round(tournament)
    decide_round(tournament)
    before = table_of(tournament, 0)

    entries.withdraw(tournament, intent(before[0][0]))
    settle()
    decide_all(tournament)

    assert (tournament.status, table_of(tournament, 0)) == ("finished", before)


@pytest.mark.slow
def test_a_round_closes_when_everyone_at_its_last_open_table_is_disqualified():
    tournament = running(swiss(2, 2), players=4)
    first, last = open_matches(tournament)
    rulings.rule(first.pk, intent(tournament.organiser), [1, 2])

    for player in seated_at(last):
        acts.disqualify(tournament, intent(tournament.organiser), player.username)
    settle()

    assert [set(seated_at(match)) for match in open_matches(tournament)] == [set(seated_at(first))]
    assert {player for player, _, _ in table_of(tournament)[2:]} == set(seated_at(last))


def test_players_level_on_everything_share_the_place_however_often_it_is_read():
    tournament = running(swiss(2, 1), players=2)

    rulings.rule(open_matches(tournament)[0].pk, intent(tournament.organiser), [1, 1])

    first = table_of(tournament)
    cache.clear()
    assert table_of(tournament) == first
    assert list(tournament.entries.values_list("place", flat=True)) == [1, 1]


@pytest.mark.slow
@pytest.mark.parametrize(("reset", "finals"), [(True, ["final-1-1", "reset-1-1"]), (False, ["final-1-1"])])
def test_a_grand_final_won_from_below_is_played_again_unless_the_event_says_not(reset, finals):
    tournament = running({"format": "double_elimination", "table_size": 2, "reset": reset}, players=4)
    top, second, *others = players_of(tournament)
    for _ in range(3):
        decide_round(tournament)

    decide_all(tournament, [second, top, *others])

    assert list(Table.objects.order_by("pk").values_list("slot", flat=True))[5:] == finals
    assert [row[:2] for row in table_of(tournament)[:2]] == [(second, 1), (top, 2)]


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 5, 6, 7, 11])
def test_double_elimination_needs_no_help_whatever_the_head_count(players):
    tournament = running({"format": "double_elimination", "table_size": 2}, players=players)

    decide_all(tournament)

    assert (tournament.ending, Match.objects.count()) == ("completed", 2 * players - 2)


def test_standings_are_worked_out_without_loading_any_account(monkeypatch):
    tournament = running(players=4)
    monkeypatch.delattr(snapshots.Snapshot, "entries")

    assert len(standings.standings_of(tournament)) == 4


@pytest.mark.slow
def test_seeds_follow_the_ratings_as_they_stood_at_the_start():
    weak, strong = person(), person()
    tournament = scheduled(swiss(2, 2), players=[weak, strong], seeding="rating")
    rulings.rule(start("pets", [weak, strong], rated=True).pk, intent(staff()), [2, 1])
    settle()
    starting.start(tournament, intent(tournament.organiser))
    frozen = dict(tournament.entries.values_list("player", "rating"))

    decide_all(tournament, [weak, strong])
    settle()

    assert players_of(tournament) == [strong, weak]
    assert frozen[strong.pk] > frozen[weak.pk]
    assert dict(tournament.entries.values_list("player", "rating")) == frozen


def test_a_failing_tournament_is_flagged_and_blocks_no_other():
    broken, sound = scheduled(players=2), scheduled(players=2)
    Tournament.objects.filter(pk=broken.pk).update(game="lost")

    for minutes in range(5):
        direct(broken, sound.starts_at + timedelta(minutes=minutes))

    assert holdups.holdups_of(broken, timezone.now()).flags == ["failing"]
    assert len(open_matches(sound)) == 1


def test_an_act_between_a_failure_and_its_retry_does_not_leave_the_tournament_stuck():
    tournament = running(swiss(2, 1), players=2)
    Tournament.objects.update(failures=1, wake_at=timezone.now() + timedelta(minutes=1))
    acts.announce(tournament, intent(tournament.organiser), "Bear with us.")

    decide_round(tournament)

    assert (tournament.status, tournament.failures) == ("finished", 0)


def test_chances_follow_the_ratings_and_the_results(monkeypatch):
    monkeypatch.setattr(forecasts, "MOST_RUNS", 60)
    tournament = running(swiss(2, 1), knockout(cut=2), players=4)
    match = open_matches(tournament)[0]
    winner, loser = (tournament.entries.get(player=player).pk for player in seated_at(match))
    tournament.entries.filter(pk=winner).update(rating=2500, deviation=1)
    rulings.rule(match.pk, intent(tournament.organiser), [1, 2])

    for minutes in range(1, 70):
        forecasts.work(timezone.now() + timedelta(minutes=minutes))

    chances = win_chances.chances_of(tournament)
    assert (chances[winner].cut, chances[loser].cut, chances[loser].win) == (1, 0, 0)
    assert chances[winner].win > 0.8
    assert sum(one.win for one in chances.values()) == pytest.approx(1)
    assert Forecast.objects.get().wake_at is None
