from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
import time_machine
from django.utils import timezone

from games.models import Ending, LiveMatch, LiveSeat, Match, Seat
from games.play import rulings as match_rulings
from notifications.models import QueuedNotice
from tests.harness.events import (
    DAY,
    at_once,
    decide_all,
    decide_round,
    direct,
    intent,
    knockout,
    open_matches,
    players_of,
    refused,
    running,
    scheduled,
    seated_at,
    swiss,
    table_of,
    told,
)
from tests.harness.play import Api, move, person, play_out, settle, staff
from tournaments import notice_sentences
from tournaments.actions import acts, rulings
from tournaments.actions.acts import undoing
from tournaments.actions.entering import entries
from tournaments.director import lost_time
from tournaments.locking import changing
from tournaments.models import Table

pytestmark = pytest.mark.django_db

START = datetime(2027, 3, 1, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(START, tick=False) as traveller:
        yield traveller


def do(act, tournament, *arguments):
    return act(tournament, intent(tournament.organiser), *arguments)


def statuses(tournament):
    return list(tournament.rounds.exclude(status="void").values_list("status", flat=True))


def limits(tournament):
    """The one limit that all the running rounds share, and the promised end."""
    tournament.refresh_from_db()
    [limit] = set(tournament.rounds.running().values_list("ends_at", flat=True))
    return limit, tournament.ends_by


def matches_in(tournament, number, stage=0):
    fixtures = tournament.rounds.exclude(status="void").get(stage=stage, number=number).fixtures
    return [fixture.match for fixture in fixtures.order_by("table__number")]


def decide(tournament, matches):
    for match in matches:
        match_rulings.rule(match.pk, [1, 2], "Decided for the test.", None, timezone.now())
    direct(tournament)


def seating(tournament):
    seeds = {player.pk: seed for seed, player in enumerate(players_of(tournament))}
    tables = Table.objects.filter(round__tournament=tournament).order_by("round__number", "number")
    return [(table.round.number, [seeds[player] for player in table.players]) for table in tables]


def test_every_round_runs_from_the_start_under_one_limit_and_one_notice():
    tournament = scheduled(at_once(round_limit=DAY), players=4, starts_at=START)
    assert tournament.ends_by == START + 24 * HOUR
    direct(tournament)
    rounds = Api().get(f"tournaments/{tournament.pk}/rounds/").json()["results"]
    assert [(one["number"], one["status"]) for one in rounds] == [(1, "running"), (2, "running"), (3, "running")]
    limit, ends_by = limits(tournament)
    assert START + 23.9 * HOUR < limit <= ends_by == START + 24 * HOUR
    assert set(LiveMatch.objects.values_list("ends_at", flat=True)) == {limit.timestamp()}
    assert told(notice_sentences.AT_ONCE_UNTIL) == players_of(tournament)
    assert QueuedNotice.objects.filter(category="round_started").count() == 4


@pytest.mark.slow
@pytest.mark.parametrize(("players", "settings"), [(5, {"rounds": None}), (9, {"groups": 2}), (11, {"table_size": 4})])
def test_the_tables_and_standings_are_those_of_the_league_played_round_by_round(players, settings):
    together = running(at_once(**settings), players=players)
    in_turn = running(at_once(**settings) | {"at_once": False}, players=players)
    decide_round(together)
    decide_all(in_turn)
    assert (together.status, together.ending) == ("finished", "completed")
    assert seating(together) == seating(in_turn)
    assert [row[1:] for row in table_of(together)] == [row[1:] for row in table_of(in_turn)]


def test_results_count_as_they_come_and_the_next_stage_waits_for_the_last():
    tournament = running(at_once(), knockout(cut=2))
    decide(tournament, matches_in(tournament, 3) + matches_in(tournament, 2))
    assert sum(points for _player, _rank, points in table_of(tournament)) == 4
    assert statuses(tournament) == ["running"] * 3
    last = matches_in(tournament, 1)
    decide(tournament, last[:1])
    preview = rulings.preview(last[1].pk, staff(), None)
    assert preview.later_rounds == []
    decide(tournament, last[1:])
    assert statuses(tournament) == ["finished"] * 3 + ["running"]
    assert set(seated_at(open_matches(tournament)[0])) == {row[0] for row in table_of(tournament, 0)[:2]}


def test_a_correction_redraws_no_round_of_its_own_league_but_all_of_a_later_one():
    tournament = running(at_once(rounds=1), at_once(rounds=2, cut=2))
    decide_round(tournament)
    assert statuses(tournament) == ["finished", "running", "running"]
    assert rulings.rule(matches_in(tournament, 1, stage=1)[0].pk, intent(staff()), None).later_rounds == []

    first = matches_in(tournament, 1)[0]
    loser = first.seats.get(rank=2).player
    turned = [3 - seat.rank for seat in first.seats.all()]
    rulings.rule(first.pk, intent(staff()), turned, "redraw")
    assert tournament.rounds.filter(status="void").count() == 2
    assert statuses(tournament) == ["finished", "running", "running"]
    assert [loser in seated_at(match) for match in open_matches(tournament)] == [True, True]


@pytest.mark.slow
def test_a_leaver_forfeits_every_open_table_and_keeps_what_is_won():
    tournament = running(at_once())
    first = matches_in(tournament, 1)[0]
    leaver = seated_at(first)[0]
    decide(tournament, [first])
    entries.withdraw(tournament, intent(leaver))
    settle()
    assert sorted(Seat.objects.filter(player=leaver).values_list("rank", flat=True)) == [1, 2, 2]
    decide_round(tournament)
    assert (tournament.ending, statuses(tournament)) == ("completed", ["finished"] * 3)
    assert {player: points for player, _rank, points in table_of(tournament)}[leaver] == 1


@pytest.mark.slow
def test_nobody_enters_late_and_a_substitute_needs_a_later_stage():
    with refused("invalid_tournament"):
        scheduled(at_once(), late_entry=True)
    alone, followed = running(at_once()), running(at_once(), swiss(rounds=1))
    decide(alone, matches_in(alone, 3))
    reserve = person()
    with refused("nothing_to_play"):
        acts.substitute(alone, intent(staff()), players_of(alone)[0].username, reserve.username)
    decide(followed, matches_in(followed, 3))
    acts.substitute(followed, intent(staff()), players_of(followed)[0].username, reserve.username)
    decide(followed, open_matches(followed))
    assert any(reserve in seated_at(match) for match in open_matches(followed))


@pytest.mark.parametrize("stage", [swiss(at_once=True), at_once(at_once="yes"), at_once(rounds=41)])
def test_impossible_settings_are_refused(stage):
    with refused("invalid_stages"):
        scheduled(stage)


def test_an_extension_a_pause_and_an_outage_move_every_round_and_the_end_once(clock):
    tournament = running(at_once(round_limit=DAY))
    decide(tournament, matches_in(tournament, 1))
    limit, ends_by = limits(tournament)

    extension = do(acts.extend, tournament, 3600)
    assert limits(tournament) == (limit + HOUR, ends_by + HOUR)
    assert undoing.still_reversible(tournament) == [extension]
    do(acts.undo, tournament, extension.pk)
    assert limits(tournament) == (limit, ends_by)

    do(acts.pause, tournament)
    clock.shift(2 * HOUR)
    do(acts.resume, tournament)
    assert limits(tournament) == (limit + 2 * HOUR, ends_by + 2 * HOUR)

    LiveMatch.objects.update(ends_at=(limit + 3 * HOUR).timestamp())
    with changing(tournament, timezone.now()):
        lost_time.give_back(tournament, HOUR, timezone.now())
    assert limits(tournament) == (limit + 3 * HOUR, ends_by + 3 * HOUR)


def test_tables_paused_together_in_two_rounds_move_the_end_once(clock):
    tournament = running(at_once(round_limit=DAY))
    limit, ends_by = limits(tournament)
    paused = [matches_in(tournament, number)[0].pk for number in (1, 2)]
    for match_id in paused:
        do(acts.pause, tournament, match_id)
    assert tournament.rounds.last().closes_by is None
    clock.shift(HOUR)
    for match_id in paused:
        do(acts.resume, tournament, match_id)
    assert limits(tournament) == (limit, ends_by + HOUR)
    assert tournament.rounds.last().closes_by == limit + HOUR


def test_publishing_the_draft_starts_every_round_and_a_swap_holds_throughout():
    tournament = running(at_once(), review_rounds=True)
    assert statuses(tournament) == ["draft"]
    first, second = (table.players[0] for table in tournament.rounds.get().tables.all())
    names = {player.pk: player.username for player in players_of(tournament)}
    do(acts.swap, tournament, (names[first], names[second]))
    do(acts.publish, tournament)
    assert statuses(tournament) == ["running"] * 3
    assert sorted(tuple(sorted(seeds)) for _round, seeds in seating(tournament)) == list(combinations(range(4), 2))


@pytest.mark.slow
def test_it_ends_on_time_though_nobody_moves(clock):
    tournament = running(at_once(4, 2, round_limit=DAY), players=4, game="wriggle")
    clock.move_to(tournament.ends_by - timedelta(seconds=1))
    settle()
    tournament.refresh_from_db()
    assert (tournament.status, statuses(tournament)) == ("finished", ["finished"] * 2)


def test_a_running_tournament_stored_without_the_setting_can_still_be_renamed():
    tournament = running(swiss())
    del tournament.stages[0]["at_once"]
    tournament.save()
    reply = Api(tournament.organiser).patch(f"tournaments/{tournament.pk}/", {"name": "New"}, "application/json")
    assert (reply.status_code, reply.json()["name"]) == (200, "New")


def test_cancelling_voids_the_tables_of_every_round():
    tournament = running(at_once())
    do(acts.cancel, tournament)
    assert set(Match.objects.values_list("status", flat=True)) == {"void"}
    assert statuses(tournament) == ["finished"] * 3


@pytest.mark.parametrize(("game", "share"), [("pets", 1 / 4), ("kaeng", 1 / 4), ("wriggle", 3 / 4)])
def test_a_bank_is_larger_where_all_choose_at_once(game, share):
    tournament = running(at_once(4, 1, round_limit=DAY), game=game)
    do(acts.extend, tournament, DAY)
    assert list(LiveSeat.objects.values_list("bank", flat=True)) == pytest.approx([2 * DAY * share] * 4, abs=5)


@pytest.mark.slow
def test_wriggle_players_may_all_take_half_of_the_limit(clock):
    tournament = running(at_once(4, 1, round_limit=DAY), game="wriggle")
    [match], players = open_matches(tournament), players_of(tournament)
    clock.shift(12 * HOUR)
    settle()
    for player in players:
        move(player, match)
    play_out(players)
    match.refresh_from_db()
    assert match.ending == Ending.PLAYED
    assert not match.seats.exclude(forfeit="").exists()
