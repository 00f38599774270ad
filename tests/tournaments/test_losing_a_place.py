"""Capacity and check-in, and what those who are out are told."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.harness.events import decide_all, direct, intent, players_of, refused, running, scheduled, swiss, told
from tests.harness.play import Api, bot, person
from tests.tournaments.pages.reading import at, read, send
from tournaments import notice_sentences
from tournaments.actions import acts, creating
from tournaments.actions.entering import entries
from tournaments.director import starting
from tournaments.models import Tournament
from tournaments.policy import plans

pytestmark = pytest.mark.django_db

OPEN_NOW = 7_200  # seconds of check-in, for a start in an hour


def edit(tournament, **changes):
    creating.edit(tournament, intent(tournament.organiser), replace(plans.plan_of(tournament), **changes))


def checking_in(players, checked_in=(), **settings):
    tournament = scheduled(swiss(2, 1), players=players, check_in=OPEN_NOW, **settings)
    direct(tournament)
    for player in checked_in:
        entries.check_in(tournament, intent(player))
    return tournament


@pytest.mark.parametrize("make", [scheduled, running])
def test_the_capacity_cannot_fall_below_those_who_have_a_place(make):
    tournament = make(players=6, capacity=8)

    with refused("invalid_tournament") as raised:
        edit(tournament, capacity=4)
    edit(tournament, capacity=6)

    assert "6 players already have a place" in raised.value.detail
    assert tournament.capacity == 6


def test_an_event_that_was_stored_over_capacity_seats_those_who_entered_first():
    players = [person() for _ in range(6)]
    tournament = scheduled(players=players)
    Tournament.objects.update(capacity=4)

    direct(tournament, tournament.starts_at)

    assert players_of(tournament) == players[:4]
    assert [entry.player for entry in tournament.entries.filter(status="waiting")] == players[4:]
    assert told(notice_sentences.OVER_CAPACITY) == players[4:]


def test_nobody_who_checked_in_is_left_out_of_an_overfull_event_for_somebody_who_did_not():
    players = [person() for _ in range(4)]
    tournament = checking_in(players, players[1:])
    Tournament.objects.update(capacity=2)

    direct(tournament, tournament.starts_at)

    assert players_of(tournament) == players[1:3]


def test_an_event_cancelled_by_missed_check_ins_says_so_everywhere():
    ana, ben = players = person(), person()
    tournament = checking_in(players, [ana])
    with refused("too_few_players") as raised:
        starting.start(tournament, intent(tournament.organiser))
    assert "1 have checked in" in raised.value.detail

    direct(tournament, tournament.starts_at)

    state, cause = Api().get(f"tournaments/{tournament.pk}/").json(), "Too few players had checked in by the start."
    assert (state["ending"], state["reason"]) == ("too_few_came", cause)
    assert cause in read(at(tournament, "log")).partition("Tournament cancelled")[2]
    assert set(told(notice_sentences.TOO_FEW_CHECKED_IN)) == {ana, ben, tournament.organiser}
    assert ["Check-in was missed." in read(at(tournament), player) for player in players] == [False, True]


def test_check_in_is_not_blamed_when_too_few_had_entered():
    tournament = checking_in([person()])

    direct(tournament, tournament.starts_at)

    assert tournament.reason == "Too few players had entered by the start."


@pytest.mark.slow
def test_those_who_wait_are_told_to_check_in_that_they_have_and_why_they_were_passed_over():
    ana, ben, cat, dee, eve = players = [person() for _ in range(5)]
    tournament = checking_in(players, [ana, eve], capacity=2)

    assert "You must check in too" in read(at(tournament), cat)
    assert "You are on the waiting list and checked in" in send(dee, at(tournament, "check_in"))
    direct(tournament, tournament.starts_at)

    causes = {ben: "because check-in was missed", cat: "only for those who had checked in", eve: "did not move far"}
    for _moment in "running", "finished":
        assert [cause for player, cause in causes.items() if cause not in read(at(tournament), player)] == []
        decide_all(tournament)
    assert tournament.status == "finished"


@pytest.mark.parametrize(("delay", "kept"), [(timedelta(minutes=30), True), (timedelta(weeks=3), False)])
def test_a_check_in_outlasts_a_short_delay_and_not_a_postponement(delay, kept):
    ana = person()
    tournament = checking_in([ana], [ana])

    edit(tournament, starts_at=tournament.starts_at + delay)
    direct(tournament, tournament.check_in_opens_at + timedelta(hours=1))

    assert (tournament.entries.get().checked_in_at is not None) == kept
    assert told(notice_sentences.CHECK_IN) == [ana] * (1 if kept else 2)


@pytest.mark.slow
def test_those_who_are_out_read_why_during_the_event_and_after_it():
    cheat, rude, leaver, owner = (person(name) for name in ("cheat", "rude", "leaver", "owner"))
    players = [person(), person(), cheat, rude, leaver, bot("robo", owner=owner)]
    tournament = running(swiss(2, 1), players=players)
    host = tournament.organiser

    acts.disqualify(tournament, intent(host, "Two accounts."), "cheat")
    entries.withdraw(tournament, intent(host, "Rude <b>twice</b>."), "rude")
    entries.withdraw(tournament, intent(host, "It crashes."), "robo")
    entries.withdraw(tournament, intent(leaver))

    causes = {
        cheat: "You were disqualified Disqualified by the organiser. The reason given: Two accounts.",
        rude: "Withdrawn by the organiser. The reason given: Rude <b>twice</b>.",
        leaver: "Withdrawn by choice.",
        owner: "Withdrawn by the organiser. The reason given: It crashes.",
    }
    for _moment in "running", "finished":
        assert [cause for player, cause in causes.items() if cause not in read(at(tournament), player)] == []
        decide_all(tournament)
    assert (tournament.status, told(notice_sentences.WITHDRAWN_BECAUSE)) == ("finished", [rude, owner])


def test_those_who_share_first_place_are_not_each_told_that_they_won():
    ana, ben = person(), person()
    tournament = running(swiss(2, 1), players=[ana, ben])
    decide_all(tournament)
    assert "You won this tournament!" in read(at(tournament), ana)

    tournament.entries.update(place=1)

    assert "You share first place!" in read(at(tournament), ana)
