import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.models import Match
from games.play.rulings import rule
from tests.harness.events import (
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
from tests.harness.play import Api, bot, person, staff
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.actions.entering import entries
from tournaments.director import starting
from tournaments.queries import schemas

pytestmark = pytest.mark.django_db


def seating(tournament):
    """Each round as (tables, byes) of names, as the organiser sees it."""
    rounds = schemas.round_states(tournament, list(schemas.rounds_seen_by(tournament, tournament.organiser)))
    return [([table.players for table in played.tables], played.byes) for played in rounds]


def named(letters):
    return [person(letter) for letter in letters]


def test_a_draft_is_hidden_until_its_seats_are_swapped_and_it_is_published():
    tournament = running(players=named("abc"), review_rounds=True)
    host = intent(tournament.organiser)
    assert Api().get(f"tournaments/{tournament.pk}/rounds/").json()["results"] == []
    assert told(notice_sentences.DRAFT) == [tournament.organiser]

    for _ in range(2):
        acts.swap(tournament, host, ("a", "c"))
    for _ in range(2):
        acts.publish(tournament, host)

    [([table], byes)] = seating(tournament)
    assert (sorted(table), byes) == (["b", "c"], ["a"])
    assert [player.username for player in seated_at(Match.objects.get())] == table


def test_nobody_is_swapped_between_the_brackets_of_a_double_elimination():
    tournament = running({"format": "double_elimination", "table_size": 2}, players=named("abcd"), review_rounds=True)
    host = intent(tournament.organiser)
    acts.publish(tournament, host)
    decide_round(tournament)

    with refused("different_brackets"):
        acts.swap(tournament, host, ("b", "c"))

    assert acts.swap(tournament, host, ("c", "d"))


def test_a_draft_is_drawn_again_when_someone_leaves_and_the_old_one_cannot_be_published():
    tournament = running(players=named("abcd"), review_rounds=True)
    reviewed = tournament.rounds.get().pk

    entries.withdraw(tournament, intent(tournament.organiser), "a")

    assert seating(tournament)[0][1] == ["d"]
    with refused("draft_changed"):
        acts.publish(tournament, intent(tournament.organiser), reviewed)


def test_named_seeds_come_first_until_the_first_round_starts():
    tournament = scheduled(players=named("abcd"), review_rounds=True)
    host = intent(tournament.organiser)

    acts.reseed(tournament, host, ["d"])
    starting.start(tournament, host)
    acts.reseed(tournament, host, ["c"])
    acts.publish(tournament, host)

    assert [player.username for player in players_of(tournament)] == ["c", "d", "a", "b"]
    with refused("already_started"):
        acts.reseed(tournament, host, ["a"])


def test_a_team_is_kept_apart():
    tournament = scheduled(players=named("abcd"))

    acts.keep_apart(tournament, intent(tournament.organiser), ["a", "d"], "North")
    starting.start(tournament, intent(tournament.organiser))

    assert {"a", "d"} not in map(set, seating(tournament)[0][0])


def test_a_leader_docked_to_last_place_is_seated_as_last():
    tournament = running(swiss(2, 2), players=named("abcde"))

    acts.adjust(tournament, intent(tournament.organiser), "a", -5)
    decide_round(tournament)

    assert seating(tournament)[1][1] == ["a"]


def test_an_adjustment_counts_once_and_can_be_taken_back_even_after_the_end():
    tournament = running(swiss(2, 1), players=named("ab"))
    decide_all(tournament)

    [act] = {acts.adjust(tournament, intent(tournament.organiser), "b", 1.5) for _ in range(2)}
    assert [(player.username, points) for player, _, points in table_of(tournament)] == [("b", 1.5), ("a", 1)]
    assert [entry.place for entry in tournament.entries.all()] == [2, 1]

    acts.undo(tournament, intent(tournament.organiser), act.pk)
    assert [entry.place for entry in tournament.entries.all()] == [1, 2]


def test_an_organiser_who_plays_cannot_help_their_own_score():
    host = person(is_organiser=True)
    own, spare = bot(owner=host), bot(owner=host)
    tournament = running(players=[host, own, person("leader")], organiser=host)

    for player in host, own:
        with refused("own_table"):
            acts.adjust(tournament, intent(host), player.username, 1)
    with refused("own_table"):
        acts.substitute(tournament, intent(host), "leader", spare.username)


def test_an_organiser_who_plays_cannot_put_out_an_opponent_or_stop_their_own_clock():
    host = person(is_organiser=True)
    tournament = running(players=[host, *named("bcd")], organiser=host)

    for act in acts.disqualify, entries.withdraw:
        with refused("own_table"):
            act(tournament, intent(host), "d")
    with refused("own_table"):
        acts.pause(tournament, intent(host), open_matches(tournament)[0].pk)

    assert acts.disqualify(tournament, intent(host), "b")
    assert entries.withdraw(tournament, intent(host)).status == "withdrawn"


def test_a_draft_follows_a_ruling_made_from_outside_the_tournament():
    tournament = running(knockout(), players=named("abcd"), review_rounds=True)
    acts.publish(tournament, intent(tournament.organiser))
    match = open_matches(tournament)[0]
    decide_round(tournament)

    rule(match.pk, [1 + (player.username == "a") for player in seated_at(match)], "Corrected.", None, timezone.now())
    direct(tournament)

    assert sorted(seating(tournament)[1][0][0]) == ["b", "d"]


def test_a_substitute_must_have_accepted_and_inherits_the_place_but_not_its_history():
    tournament, reserve = running(knockout(), players=named("abcd")), person("e")
    host = intent(tournament.organiser)
    entries.enter(tournament, host, "e")
    with refused("not_accepted"):
        acts.substitute(tournament, host, "a", "e")
    assert entries.enter(tournament, intent(reserve))[0].status == "waiting"

    for _ in range(2):
        acts.substitute(tournament, host, "a", "e")
    decide_round(tournament, [tournament.entries.get(status="replaced").player, *players_of(tournament)])

    first, final = (sorted(map(sorted, tables)) for tables, _ in seating(tournament))
    assert (first, final) == ([["a", "d"], ["b", "c"]], [["b", "e"]])
    assert told(notice_sentences.SUBSTITUTED) == [reserve]


def test_a_reminder_reaches_only_those_awaited_and_an_announcement_everyone_once():
    tournament = running(players=4)

    for _ in range(2):
        acts.remind(tournament, intent(tournament.organiser))
        acts.announce(tournament, intent(tournament.organiser), "Tea is at 100% strength.")

    assert set(told(notice_sentences.YOUR_MOVE)) == {seated_at(match)[0] for match in open_matches(tournament)}
    assert len(told(notice_sentences.YOUR_MOVE)) == 2
    assert told(notice_sentences.MESSAGE) == players_of(tournament)


def test_cancelling_voids_the_open_matches_and_keeps_the_finished_ones():
    tournament = running(players=4)
    decide_round(tournament)

    with refused("reason_needed"):
        acts.cancel(tournament, intent(tournament.organiser, reason=" "))
    for _ in range(2):
        acts.cancel(tournament, intent(staff(), reason="The hall is flooded."))
    decide_round(tournament)

    assert tournament.reason == "The organiser called it off. The hall is flooded."
    assert sorted(Match.objects.values_list("status", flat=True)) == ["finished", "finished", "void", "void"]
    assert told(notice_sentences.CALLED_OFF) == players_of(tournament)


def test_a_latecomer_cannot_stand_in_for_themselves_nor_give_up_points_that_they_hold():
    tournament, late, host = running(players=named("abcd"), late_entry=True), person("e"), intent(staff())
    entries.enter(tournament, intent(late))

    with refused("same_player"):
        acts.substitute(tournament, host, "e", "e")
    acts.adjust(tournament, host, "e", -1)
    with refused("already_entered"):
        acts.substitute(tournament, host, "a", "e")


def test_a_round_still_names_someone_who_was_replaced_and_has_no_entry_left():
    tournament = running(players=named("ab"))
    acts.disqualify(tournament, host := intent(tournament.organiser), "a")
    acts.substitute(tournament, host, "a", "house:easy")
    acts.reinstate(tournament, host, "a")
    entries.enter(tournament, host, "a")

    entries.withdraw(tournament, host, "a")

    assert sorted(seating(tournament)[0][0][0]) == ["a", "b"]


def test_cancelling_a_large_round_takes_no_more_queries_than_a_small_one():
    def queries(players):
        tournament = running(players=players)
        with CaptureQueriesContext(connection) as made:
            acts.cancel(tournament, intent(tournament.organiser, reason="Flooded."))
        return len(made)

    assert queries(2) == queries(12)
    ruled = Match.objects.values_list("status", "rulings__ranks", "rulings__reason")
    assert list(ruled) == [("void", None, "Flooded.")] * 7


def test_points_are_refused_for_someone_below_the_first_stages_cut():
    tournament = running(swiss(cut=2), players=3)

    with refused("not_in_stage"):
        acts.adjust(tournament, intent(tournament.organiser), players_of(tournament)[2].username, 1)
