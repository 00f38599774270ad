"""A duplicate stage on the site. Its arithmetic is in formats/test_duplicate.py, its secrecy in system/access/."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from games.catalogue import LEVELS, OFFERINGS
from games.models import Deal, LiveMatch, Match
from games.play import forfeits
from games.queries import archives
from games.signals import outage_ended
from notifications.categories import Category
from notifications.models import QueuedNotice
from ratings.models import Result
from tests.harness.events import (
    DAY,
    deals_of,
    decide_round,
    direct,
    duplicate,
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
)
from tests.harness.play import Api, bot, finish, person, seen_by, settle, staff
from tests.tournaments.pages.reading import at, browser_of, pages_of, read
from tournaments.actions import acts, creating, rulings
from tournaments.actions.entering import entries, rosters
from tournaments.director import par, starting
from tournaments.models import RoundDeal
from tournaments.policy import plans

pytestmark = pytest.mark.django_db


def later(seconds):
    return timezone.now() + timedelta(seconds=seconds)


def play_all(tournament, player, **how):
    for match in deals_of(tournament, player):
        finish(player, match, **how)


def settled(tournament, now=None):
    settle(now)
    direct(tournament, now)  # the last match may have ended after the director's last look
    return tournament


def commitments(tournament, player):
    return [match.commitment for match in deals_of(tournament, player)]


@pytest.mark.slow
@pytest.mark.parametrize("game", OFFERINGS)
def test_identical_deterministic_bots_tie_exactly(game):
    twins = [bot(), bot(), bot()]
    tournament = running(duplicate(3, deals=3, rivals="normal"), players=twins, game=game)
    for twin in twins:
        play_all(tournament, twin, choose=lambda state: state.legal[state.turn % len(state.legal)])

    assert settled(tournament).status == "finished"
    assert len({(rank, points) for _twin, rank, points in table_of(tournament)}) == 1
    for matches in zip(*(deals_of(tournament, twin) for twin in twins), strict=True):
        moves = [sorted(archives.record_of(match).moves, key=lambda move: (move.turn, move.seat)) for match in matches]
        assert moves[0] == moves[1] == moves[2]
    assert not Result.objects.exists()


@pytest.mark.slow
@pytest.mark.parametrize("game", OFFERINGS)
def test_par_is_what_each_house_bot_does_as_an_entrant(game):
    tournament = scheduled(duplicate(3, rivals="normal"), game=game)
    house = {level: entries.enter(tournament, intent(tournament.organiser), f"house:{level}")[0] for level in LEVELS}
    starting.start(tournament, intent(tournament.organiser))

    assert settled(tournament).status == "finished"
    for level, entry in house.items():
        for match in deals_of(tournament, entry.player):
            stored, seat = match.deal.in_round, match.seats.get(player=entry.player)
            own = [[move.turn, move.action] for move in archives.record_of(match).moves if move.seat == seat.number]
            assert (stored.par[level], stored.par_moves[level]) == ([seat.rank, seat.score], own)


def test_each_entrant_has_a_table_of_their_own_with_the_same_deals_in_order():
    tournament = running(duplicate(4, deals=3), players=2)
    ann, ben = players_of(tournament)

    [played] = Api().get(f"tournaments/{tournament.pk}/rounds/").json()["results"]
    assert [table["players"] for table in played["tables"]] == [[ann.username], [ben.username]]
    assert played["tables"][0]["matches"] == [match.pk for match in deals_of(tournament, ann)]
    assert commitments(tournament, ann) == commitments(tournament, ben)
    assert len(set(commitments(tournament, ann))) == 3
    for match in deals_of(tournament, ann):
        assert Counter(player.house_level for player in seated_at(match)) == {"easy": 3, "": 1}


@pytest.mark.slow
def test_no_turn_clock_runs_and_what_is_unfinished_at_the_limit_scores_nothing():
    tournament = running(duplicate(), players=2, game="wriggle", clock={"per_turn": 5})
    ann, ben = players_of(tournament)
    play_all(tournament, ann)

    settled(tournament, later(DAY - 60))
    state = seen_by(ben, deals_of(tournament, ben)[0])
    assert (state.turn, state.clock.per_turn, state.clock.bank) == (1, 0, None)
    assert state.deadline == tournament.rounds.get().ends_at
    assert not QueuedNotice.objects.filter(category__in=[Category.YOUR_TURN, Category.DEADLINE_NEAR]).exists()

    assert settled(tournament, later(DAY)).status == "finished"
    rows = {row["player"]: row for row in Api().get(f"tournaments/{tournament.pk}/standings/").json()["results"]}
    assert (rows[ben.username]["deals"], rows[ben.username]["margin"]) == ([0, 0], None)
    assert rows[ann.username]["margin"] > 0
    assert Match.objects.published().count() == 4


@pytest.mark.slow
def test_a_resigned_deal_scores_nothing_until_a_ruling_places_it():
    tournament = running(duplicate(deals=1), players=2, game="wriggle")
    ann, _ben = players_of(tournament)
    [match] = deals_of(tournament, ann)
    forfeits.resign(match.pk, ann, timezone.now())
    settle()
    RoundDeal.objects.update(par={level: [2, -1] for level in LEVELS})
    assert table_of(tournament)[0] == (ann, 1, 0)

    rulings.rule(match.pk, intent(tournament.organiser), [1, 2])
    assert table_of(tournament)[0] == (ann, 1, 1)


@pytest.mark.slow
def test_the_stage_waits_for_par():
    tournament = running(duplicate(deals=1), players=2)
    decide_by_ruling(tournament)
    assert tournament.status == "running"

    par.work(timezone.now())
    direct(tournament)
    assert tournament.status == "finished"


def decide_by_ruling(tournament):
    """The better seed does better."""
    for number, player in enumerate(players_of(tournament)):
        for match in deals_of(tournament, player):
            place = min(number + 1, match.seats.count())
            ranks = [place if sitter == player else 1 for sitter in seated_at(match)]
            rulings.rule(match.pk, intent(tournament.organiser), ranks)
    direct(tournament)


@pytest.mark.slow
def test_with_late_entry_it_runs_to_its_limit_and_a_newcomer_gets_the_same_deals():
    tournament = running(duplicate(), players=1, late_entry=True, min_players=1)
    [ann], late = players_of(tournament), person()
    play_all(tournament, ann)
    assert settled(tournament).status == "running"
    assert not Match.objects.published().exists()

    entries.enter(tournament, intent(late))
    assert commitments(tournament, late) == commitments(tournament, ann)
    play_all(tournament, late)
    assert settled(tournament).status == "running"
    with refused("registration_closed"):
        entries.enter(tournament, intent(person(), now=later(DAY)))
    assert settled(tournament, later(DAY)).status == "finished"
    assert [rank for _player, rank, _points in table_of(tournament)] == [1, 1]


@pytest.fixture
def waiting_for_latecomers():
    tournament = running(duplicate(deals=1), players=2, late_entry=True)
    decide_by_ruling(tournament)
    return settled(tournament)


@pytest.mark.slow
def test_turning_late_entry_off_ends_a_stage_that_everyone_has_finished(waiting_for_latecomers):
    tournament = waiting_for_latecomers
    creating.edit(tournament, intent(tournament.organiser), replace(plans.plan_of(tournament), late_entry=False))

    assert tournament.status == "finished"


@pytest.mark.slow
def test_the_limit_can_be_extended_and_gets_an_outage_back_with_no_match_in_play(waiting_for_latecomers):
    tournament = waiting_for_latecomers
    limit = tournament.rounds.get().ends_at
    acts.extend(tournament, intent(tournament.organiser), seconds=3_600)
    outage_ended.send(None, lost=timedelta(hours=1), now=timezone.now())
    direct(tournament)

    assert tournament.wake_at == tournament.rounds.get().ends_at == limit + timedelta(hours=2)


def test_someone_who_enters_during_a_pause_has_the_same_limit_as_the_others():
    tournament = running(duplicate(), players=2, late_entry=True, game="wriggle")
    acts.pause(tournament, intent(tournament.organiser))
    entries.enter(tournament, intent(person(), now=later(600)))
    acts.resume(tournament, intent(tournament.organiser, now=later(1_800)))

    limits = LiveMatch.objects.values_list("ends_at", flat=True)
    assert list(limits) == pytest.approx([tournament.rounds.get().ends_at.timestamp()] * 6, abs=0.01)


@pytest.mark.slow
def test_leaving_and_coming_back_keeps_the_deals():
    tournament = running(duplicate(pool=3), players=2, game="wriggle")
    ann, _ben = players_of(tournament)
    before = deals_of(tournament, ann)
    entries.withdraw(tournament, intent(ann))
    settle()
    entries.enter(tournament, intent(ann))

    assert deals_of(tournament, ann) == before
    assert all(seen_by(ann, match).legal for match in before)


@pytest.mark.slow
def test_the_stage_does_not_wait_for_someone_who_left():
    tournament = running(duplicate(3), players=2)
    ann, ben = players_of(tournament)
    entries.withdraw(tournament, intent(ben))
    play_all(tournament, ann)

    assert settled(tournament).status == "finished"


@pytest.mark.slow
def test_disqualifying_forfeits_only_the_entrants_own_deals():
    tournament = scheduled(duplicate(3), players=2, game="wriggle")
    house, _is_new = entries.enter(tournament, intent(tournament.organiser), "house:easy")
    starting.start(tournament, intent(tournament.organiser))
    ann, ben, _house = players_of(tournament)
    assert house.player in seated_at(deals_of(tournament, ann)[0])
    entries.withdraw(tournament, intent(ben))
    for name in house.player.username, ben.username:
        acts.disqualify(tournament, intent(tournament.organiser), player=name)
    settle()

    assert open_matches(tournament) == deals_of(tournament, ann)
    assert not any(seat.forfeit for seat in seen_by(ann, deals_of(tournament, ann)[0]).seats)


def test_a_pool_is_handed_out_evenly():
    tournament = running(duplicate(pool=3), players=6)
    by_number = zip(*(commitments(tournament, player) for player in players_of(tournament)), strict=True)

    assert [sorted(Counter(drawn).values()) for drawn in by_number] == [[2, 2, 2], [2, 2, 2]]


def test_an_auto_pool_is_sized_to_the_field_and_grows_with_late_entrants(monkeypatch):
    monkeypatch.setattr("tournaments.formats.duplicate.PLAYERS_TO_A_DEAL", 2)
    tournament = running(duplicate(pool="auto"), players=5, late_entry=True)
    ann, *_others = players_of(tournament)
    hers = commitments(tournament, ann)
    assert Counter(RoundDeal.objects.values_list("number", flat=True)) == {1: 2, 2: 2}

    entries.enter(tournament, intent(person()))
    direct(tournament)

    assert Counter(RoundDeal.objects.values_list("number", flat=True)) == {1: 3, 2: 3}
    assert commitments(tournament, ann) == hers
    assert Api().get(f"tournaments/{tournament.pk}/").json()["stages"][0]["pool"] == "auto"
    assert "each deal is drawn from a pool" in read(tournament.get_absolute_url())


def test_an_owner_and_their_bots_get_one_entry_between_them():
    owner = person()
    first, second = bot(owner=owner), bot(owner=owner)
    tournament = scheduled(swiss(rounds=1), duplicate(), players=2, late_entry=True)
    entries.enter(tournament, intent(first))
    for other in owner, second:
        with refused("one_entry_per_owner"):
            entries.enter(tournament, intent(other))
    assert rosters.enter(tournament, intent(staff()), f"name\n{second.username}").players[0].outcome == "refused"

    entries.withdraw(tournament, intent(first))
    entries.enter(tournament, intent(owner))
    starting.start(tournament, intent(tournament.organiser))
    entries.withdraw(tournament, intent(owner))
    with refused("one_entry_per_owner"):
        entries.enter(tournament, intent(second))
    with refused("one_entry_per_owner"):
        acts.substitute(tournament, intent(staff()), players_of(tournament)[0].username, second.username)


def test_a_duplicate_stage_cannot_be_added_once_an_owner_has_two_entries():
    owner = person()
    tournament = scheduled(players=[owner, bot(owner=owner)])

    with refused("one_entry_per_owner"):
        creating.edit(
            tournament, intent(tournament.organiser), replace(plans.plan_of(tournament), stages=[duplicate()])
        )


@pytest.mark.slow
def test_it_qualifies_for_a_final_which_has_its_clock_and_is_rated():
    tournament = running(duplicate(3, deals=1), knockout(cut=2, round_limit=DAY), players=3)
    decide_by_ruling(tournament)

    [final] = open_matches(settled(tournament))
    assert set(seated_at(final)) == set(players_of(tournament)[:2])
    assert (final.rated, final.per_turn) == (True, DAY)
    assert Match.objects.published().count() == 3


@pytest.mark.slow
def test_the_preview_of_a_ruling_on_a_deal_counts_the_rated_final_that_a_redraw_voids():
    tournament = running(duplicate(3, deals=1), knockout(cut=2), players=3, rated=True)
    seeds = players_of(tournament)
    [deal] = deals_of(tournament, seeds[2])
    decide_by_ruling(tournament)
    decide_round(settled(tournament))
    settle()
    ranks = [1 if player == seeds[2] else 2 for player in seated_at(deal)]

    shown = rulings.preview(deal.pk, tournament.organiser, ranks, "redraw")

    assert {shift.player: shift.after for shift in shown.ratings} == {player.username: None for player in seeds[:2]}


def test_a_redraw_uses_new_seeds():
    tournament = running(swiss(3, rounds=1), duplicate(cut=2), players=3)
    [qualifier], seeds = open_matches(tournament), players_of(tournament)
    decide_round(tournament)
    before = set(commitments(tournament, seeds[0]))

    ranks = [{seeds[0]: 1, seeds[1]: 3, seeds[2]: 2}[player] for player in seated_at(qualifier)]
    rulings.rule(qualifier.pk, intent(tournament.organiser), ranks, "redraw")

    assert before.isdisjoint(commitments(tournament, seeds[0]))
    assert commitments(tournament, seeds[2]) == commitments(tournament, seeds[0])
    assert Counter(Deal.objects.values_list("published", flat=True)) == {True: 2, False: 2}


def test_cancelling_publishes_the_deals():
    tournament = running(duplicate(), players=2)
    acts.cancel(tournament, intent(tournament.organiser))

    assert Match.objects.published().count() == 4


@pytest.mark.slow
def test_after_a_deal_a_player_sees_the_others_and_the_expert_and_later_where_they_parted():
    tournament = running(duplicate(), players=2, game="wriggle")
    ann, ben = players_of(tournament)
    first, second = deals_of(tournament, ann)
    play_all(tournament, ben, choose=lambda state: state.legal[-1])
    settle()
    assert "Par:" not in read(first.get_absolute_url(), ann)
    finish(ann, first)

    page = browser_of(ann).get(first.get_absolute_url()).content.decode()
    assert "Par: Expert" in page
    assert f'id="next-deal" href="{second.get_absolute_url()}"' in page
    results = at(tournament, "deal", first.pk)
    assert ben.username in read(results, ann)
    assert "Side by side" not in read(results, ann)
    for path in pages_of(tournament):
        assert "Duplicate" in read(path, ann)

    finish(ann, second)
    settle()
    assert "Here they part" in read(f"{results}?with={deals_of(tournament, ben)[0].pk}")
    assert "Side by side" in read(f"{results}?with=expert")
    assert "±" in read(at(tournament, "standings"))


def test_the_organisers_preset_makes_a_duplicate_stage():
    page = browser_of(person(is_organiser=True)).get("/organise/new/?preset=duplicate")

    assert '<option value="duplicate" selected>' in page.content.decode()
    assert [stage.format for stage in page.context["preview"]["outlook"].stages] == ["duplicate"]
