from datetime import timedelta

import pytest

from tests.harness.events import (
    DAY,
    decide_all,
    decide_round,
    intent,
    knockout,
    players_of,
    refused,
    running,
    swiss,
    told,
)
from tests.harness.play import person
from tests.tournaments.organiser.browsing import act_on, manage
from tournaments import notice_sentences
from tournaments.actions import acts

pytestmark = pytest.mark.django_db


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [2, 4])
def test_a_round_is_added_or_dropped_and_the_end_follows(rounds):
    tournament = running(swiss(2, 3, round_limit=DAY))
    promised = tournament.ends_by
    decide_round(tournament)
    assert "Add or drop a Swiss round" in manage(tournament).text

    act_on(tournament, "swiss-rounds").press("Save", rounds=rounds, reason="The hall.")
    decide_all(tournament)

    assert (tournament.ending, tournament.rounds.count()) == ("completed", rounds)
    assert abs(tournament.ends_by - promised - timedelta(days=rounds - 3)) < timedelta(seconds=5)
    assert told(notice_sentences.ROUNDS_AND_END_CHANGED) == players_of(tournament)
    assert f"changed from 3 to {rounds}." in manage(tournament, "log").text


def test_a_round_that_has_started_cannot_be_dropped():
    tournament = running(swiss(2, 3))
    decide_round(tournament)

    with refused("invalid_rounds"):
        acts.swiss_rounds(tournament, intent(tournament.organiser), 1)


def test_the_draft_is_drawn_again_only_if_another_round_now_comes_next():
    tournament = running(swiss(2, 2), knockout(cut=2), review_rounds=True)
    host = intent(tournament.organiser)
    acts.publish(tournament, host)
    decide_round(tournament)
    first_draft = tournament.rounds.draft()

    def draft_after(rounds):
        acts.swiss_rounds(tournament, host, rounds)
        return tournament.rounds.draft()

    assert draft_after(3) == first_draft
    assert draft_after(1).position == {"stage": 2, "round": 1}
    assert draft_after(2).position == {"stage": 1, "round": 2}


def test_it_is_too_late_once_the_next_stage_has_begun():
    tournament = running(swiss(2, 1), knockout(cut=2))
    decide_round(tournament)

    with refused("no_swiss_stage"):
        acts.swiss_rounds(tournament, intent(tournament.organiser), 2)


def test_an_organiser_who_plays_cannot_stop_early():
    host = person(is_organiser=True)
    tournament = running(players=[host, person()], organiser=host)

    with refused("own_table"):
        acts.swiss_rounds(tournament, intent(host), 1)
