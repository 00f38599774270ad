"""A large round is drawn outside the lock and dealt in parts. Here all rounds are large, and a part is one table."""

from collections import Counter
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from itertools import count
from unittest import mock

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from accounts import blocks, guests
from games.clocks import outages
from games.models import LiveMatch, LiveSeat, Match, Pulse, Status
from games.play import rulings as match_rulings
from tests.harness.events import (
    DAY,
    at_once,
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
    told,
)
from tests.harness.play import Api, person, settle
from tests.tournaments.stateful.running import run_event
from tests.tournaments.stateful.world import Cast
from tests.tournaments.test_large_events import watch
from tournaments import formats, locking, notice_sentences
from tournaments.actions import acts, guest_history, rulings
from tournaments.actions.entering import entries
from tournaments.director import dealing, drawing, large_rounds, starting, sweep
from tournaments.formats import chaining
from tournaments.models import Fixture, PendingRound, RoundStatus, Table, Tournament

pytestmark = pytest.mark.django_db

HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def _every_round_is_large(monkeypatch):
    monkeypatch.setattr(drawing, "LARGE_FIELD", 0)
    monkeypatch.setattr(dealing, "MATCHES_AT_ONCE", 1)


class Crash(Exception):
    pass


@contextmanager
def crash_after(steps):
    """The process dies when it has taken so many steps, each a transaction."""
    step, numbers = large_rounds._step, count()

    def dying(*arguments):
        if next(numbers) == steps:
            raise Crash
        return step(*arguments)

    with mock.patch.object(large_rounds, "_step", dying), pytest.raises(Crash):
        yield


def interrupted(*stages, steps=2, players=7, **settings):
    """After two steps, a Swiss round is drawn and its first table is dealt."""
    tournament = scheduled(*stages, players=players, **settings)
    with crash_after(steps):
        starting.start(tournament, intent(tournament.organiser))
    return tournament


def matches_at_each_table(tournament):
    return [table.fixtures.count() for table in Table.objects.filter(round__tournament=tournament)]


@pytest.mark.both_databases
def test_starting_pairs_outside_any_transaction_and_answers_once_all_is_dealt(monkeypatch):
    tournament = scheduled(swiss(matches_per_table=2, round_limit=DAY), players=7)
    draws, parts = watch(monkeypatch, formats, "next_round"), watch(monkeypatch, dealing, "start_matches")

    reply = Api(tournament.organiser).post(f"tournaments/{tournament.pk}/start/")

    assert (reply.status_code, draws, len(parts)) == (200, [0], 3)
    assert matches_at_each_table(tournament) == [2, 2, 2]
    assert (len(told(notice_sentences.ROUND_UNTIL)), len(told(notice_sentences.BYE))) == (6, 1)
    assert len({match.created_at for match in Match.objects.all()}) == 1  # so house bots take the round for one asker
    assert not PendingRound.objects.exists()


def test_a_block_declines_an_invitation_without_dealing_the_round_in_its_transaction():
    tournament, invited = interrupted(swiss()), person()
    tournament.entries.create(player=invited, status="invited", entered_at=timezone.now())

    blocks.block(invited, tournament.organiser, timezone.now())

    assert (invited.entries.exists(), matches_at_each_table(tournament)) == (False, [1, 0, 0])
    direct(tournament, timezone.now() + locking.TAKE_OVER_AFTER)
    assert matches_at_each_table(tournament) == [1, 1, 1]


def test_a_guest_cannot_be_claimed_until_the_half_made_round_is_complete():
    organiser, heir = person(is_organiser=True), person()
    players = guests.find_or_add_all(organiser, list("ABCDEFG"))
    tournament = interrupted(swiss(), players=players, organiser=organiser, mode="in_person")
    code = guests.claim_code_of(players[0])

    with refused("situation_changed"):
        guest_history.claim(code, heir, timezone.now())
    assert (heir.entries.count(), matches_at_each_table(tournament)) == (0, [1, 0, 0])

    direct(tournament, timezone.now() + locking.TAKE_OVER_AFTER)
    guest_history.claim(code, heir, timezone.now())
    assert (heir.entries.count(), matches_at_each_table(tournament)) == (1, [1, 1, 1])


def test_a_draft_is_redrawn_outside_any_transaction_and_keeps_its_time(monkeypatch):
    tournament = running(swiss(round_limit=DAY), players=5, review_rounds=True)
    leaver, due = players_of(tournament)[0], tournament.rounds.draft().publishes_at
    draws = watch(monkeypatch, formats, "next_round")

    entries.withdraw(tournament, intent(leaver))

    draft = tournament.rounds.get()
    assert (draws, draft.status, draft.publishes_at, draft.byes) == ([0], RoundStatus.DRAFT, due, [])
    assert all(leaver.pk not in table.players for table in draft.tables.all())
    assert told(notice_sentences.DRAFT) == [tournament.organiser]


@pytest.mark.parametrize("steps", [0, 2, 5])
def test_the_director_completes_rounds_at_once_after_a_crash_at_any_step(steps):
    tournament = interrupted(at_once(round_limit=DAY), steps=steps, players=4)

    direct(tournament, timezone.now() + locking.TAKE_OVER_AFTER)

    assert [played.status for played in tournament.rounds.all()] == [RoundStatus.RUNNING] * 3
    assert matches_at_each_table(tournament) == [1] * 6
    assert len({frozenset(seated_at(match)) for match in open_matches(tournament)}) == 6
    assert told(notice_sentences.AT_ONCE_UNTIL) == players_of(tournament)


def test_many_late_entrants_at_once_cost_one_redraw_outside_any_transaction(monkeypatch):
    tournament = running(swiss(), review_rounds=True, late_entry=True)
    draws = watch(monkeypatch, formats, "next_round")

    entries.enter_all(tournament, intent(tournament.organiser), ["house:easy"] * 4)

    assert (draws, tournament.rounds.draft().tables.count()) == ([0], 4)


def test_a_ruling_works_out_the_later_rounds_outside_any_transaction(monkeypatch):
    tournament = running(swiss())
    corrected = open_matches(tournament)[0]
    decide_round(tournament)
    ranks = [seat.rank for seat in corrected.seats.all()][::-1]
    draws = watch(monkeypatch, chaining, "next_round")

    effects = rulings.rule(corrected.pk, intent(tournament.organiser), ranks, "keep")

    assert (draws, len(effects.later_rounds)) == ([0, 0], 1)


def test_the_round_stays_open_if_all_that_was_dealt_is_over():
    tournament = interrupted(swiss())

    decide_round(tournament)

    assert tournament.rounds.get().status == RoundStatus.RUNNING
    assert len(open_matches(tournament)) == 2


def test_tables_dealt_after_an_outage_have_the_same_time_as_those_dealt_before():
    tournament = interrupted(swiss(round_limit=DAY), clock={"per_turn": 600})
    limit, went_down = tournament.rounds.get().ends_at, timezone.now()
    outages.run_clocks_until(went_down)
    outages.run_clocks_until(came_back := went_down + 48 * HOUR)

    with time_machine.travel(came_back):
        direct(tournament)

    assert tournament.rounds.get().ends_at.timestamp() == pytest.approx((limit + 48 * HOUR).timestamp(), abs=0.01)
    for column in LiveMatch.objects.values_list("ends_at", flat=True), LiveSeat.objects.values_list("bank", flat=True):
        assert max(column) == pytest.approx(min(column), abs=0.01)
    assert LiveMatch.objects.filter(deadline__gt=(came_back + timedelta(minutes=5)).timestamp()).count() == 3


def test_clocks_start_when_their_table_is_dealt():
    tournament = interrupted(swiss(), clock={"per_turn": 600})
    Pulse.objects.all().delete()

    direct(tournament, later := timezone.now() + HOUR)

    assert LiveMatch.objects.filter(deadline__gt=later.timestamp() + 599).count() == 2


def test_a_pause_between_parts_holds_every_table():
    tournament = interrupted(swiss())

    acts.pause(tournament, intent(tournament.organiser))

    assert LiveMatch.objects.exclude(paused_at=None).count() == 3


def test_a_player_who_withdraws_between_parts_forfeits_the_table_that_was_yet_to_be_dealt():
    tournament = interrupted(swiss(), players=6)
    leaver = tournament.entries.get(pk=Table.objects.last().entries[0]).player

    entries.withdraw(tournament, intent(leaver))

    assert LiveSeat.objects.get(player=leaver).leaving


@pytest.mark.slow
def test_a_redraw_between_parts_voids_the_whole_round_and_deals_another():
    tournament = running(knockout(), players=8)
    corrected = open_matches(tournament)[0]
    for match in open_matches(tournament):
        match_rulings.rule(match.pk, [1, 2], "Decided for the test.", None, timezone.now())
    with crash_after(2):
        sweep.direct(tournament.pk, timezone.now())

    rulings.rule(corrected.pk, intent(tournament.organiser), [2, 1], "redraw")

    second_rounds = Fixture.objects.filter(round__number=2).values_list("round__status", "match__status")
    assert Counter(second_rounds) == {(RoundStatus.VOID, Status.VOID): 2, (RoundStatus.RUNNING, Status.PLAYING): 2}


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_cancelling_between_parts_deals_no_more(steps):
    tournament = interrupted(swiss(), steps=steps)
    dealt = Match.objects.count()

    acts.cancel(tournament, intent(tournament.organiser))
    settle(timezone.now() + HOUR)

    assert list(Match.objects.values_list("status", flat=True)) == [Status.VOID] * dealt
    assert not PendingRound.objects.exists()
    assert not tournament.rounds.exclude(status=RoundStatus.FINISHED).exists()


def test_a_step_that_somebody_else_has_taken_is_not_taken_again(monkeypatch):
    tournament = interrupted(swiss(), steps=0)
    draw = drawing.next_round

    def overtaken(event):
        monkeypatch.setattr(drawing, "next_round", draw)
        monkeypatch.setattr(large_rounds, "_pairing", nullcontext())
        large_rounds.complete(Tournament.objects.get(), timezone.now())
        return draw(event)

    monkeypatch.setattr(drawing, "next_round", overtaken)
    large_rounds.complete(tournament, timezone.now())

    assert matches_at_each_table(tournament) == [1, 1, 1]


def test_a_duplicate_round_uses_its_deals_evenly_across_parts():
    running(duplicate(deals=2, pool=4), players=8)

    assert set(Counter(Match.objects.values_list("deal", flat=True)).values()) == {2}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stage", "steps", "settings"),
    [
        (swiss(), 0, {}),
        (knockout(), 2, {}),
        (at_once(), 2, {}),
        (duplicate(), 2, {}),
        (swiss(), 2, {"mode": "in_person"}),
    ],
)
def test_a_half_made_round_can_be_read(client, stage, steps, settings):
    tournament = interrupted(stage, steps=steps, players=6, **settings)
    pages = ["detail", "rounds", "standings", "entrants"] + ["bracket"] * (stage["format"] == "knockout")
    paths = [reverse(f"tournaments:{page}", args=[tournament.pk]) for page in pages]
    paths += [f"/api/v1/tournaments/{tournament.pk}/{part}" for part in ("", "rounds/", "standings/", "results.csv")]
    paths.append(reverse("organiser:event", args=[tournament.pk]))
    if last := Table.objects.filter(round__status=RoundStatus.RUNNING).last():
        paths.append(reverse("tournaments:table", args=[tournament.pk, last.pk]))
        paths.append(reverse("tournaments:entrant", args=[tournament.pk, last.entries[0]]))
    if tournament.in_person:
        paths.append(reverse("tournaments:projector", args=[tournament.pk]))
        paths += [reverse(f"organiser:{page}", args=[tournament.pk]) for page in ("seating", "slips")]
    client.force_login(tournament.organiser)

    assert {path: client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)
    if tournament.in_person:
        last_player = tournament.entries.get(pk=last.entries[0]).player.username
        client.logout()
        assert last_player in client.get(reverse("tournaments:my_table", args=[tournament.pk])).text


def test_a_player_whose_table_is_yet_to_be_dealt_is_told_so(client):
    tournament = interrupted(swiss(), players=6)
    client.force_login(tournament.entries.get(pk=Table.objects.last().entries[0]).player)

    assert "The tables are being set up." in client.get(tournament.get_absolute_url()).text


@pytest.mark.slow
def test_a_random_event_of_large_rounds_stays_right():
    assert run_event(Cast(), 0).story
