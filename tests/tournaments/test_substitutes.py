import pytest
from django.utils import timezone

from accounts.lifecycle import moderation
from games.referee import resolving
from tests.harness.events import (
    decide_round,
    direct,
    intent,
    knockout,
    open_matches,
    refused,
    running,
    seated_at,
    swiss,
    told,
)
from tests.harness.play import Api, person, staff
from tests.tournaments.organiser.browsing import act_on, manage, open_page
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.actions.entering import entries

pytestmark = pytest.mark.django_db


def named(letters):
    return [person(letter) for letter in letters]


def names_playing(tournament):
    return sorted(player.username for match in open_matches(tournament) for player in seated_at(match))


@pytest.mark.slow
def test_with_late_entry_an_invited_substitute_waits_through_any_rounds_and_is_offered():
    tournament, reserve = running(swiss(2, 4), players=named("abcd"), late_entry=True), person("e")
    act_on(tournament, "invite-substitute").press("Invite", player="e")
    assert told(notice_sentences.INVITED_AS_SUBSTITUTE) == [reserve]
    assert "invite_substitute" not in Api().get(f"tournaments/{tournament.pk}/log/").text

    entries.enter(tournament, intent(reserve))
    decide_round(tournament)
    assert tournament.entries.get(player=reserve).status == "waiting"
    page = act_on(tournament, "substitute", player="a")
    assert '<option value="e">' in page.html
    page.press("Substitute", joining="e", reason="Ill.")

    decide_round(tournament, [*seated_at(open_matches(tournament)[0]), *seated_at(open_matches(tournament)[1])])
    assert names_playing(tournament) == ["b", "c", "d", "e"]


def test_a_late_entrant_is_offered_as_a_substitute_until_they_have_had_a_round():
    tournament = running(swiss(2, 4), players=named("abcd"), late_entry=True)
    entries.enter(tournament, intent(person("e")))

    def offered():
        return act_on(tournament, "substitute").html.partition('name="joining"')[2].count('value="e"')

    assert offered() == 1
    decide_round(tournament)
    assert offered() == 0


@pytest.fixture
def refilled():
    """A full Swiss, in which `e` entered late after `a` withdrew."""
    tournament = running(swiss(2, 4), players=named("abcd"), late_entry=True, capacity=4)
    entries.withdraw(tournament, intent(tournament.organiser), "a")
    entries.enter(tournament, intent(person("e")))
    return tournament


def test_a_vacant_place_is_handed_over_only_within_the_capacity(refilled):
    with refused("full"):
        acts.substitute(refilled, intent(refilled.organiser), "a", "house:easy")

    Api(refilled.organiser).patch(f"tournaments/{refilled.pk}/", {"capacity": 5}, content_type="application/json")
    acts.substitute(refilled, intent(refilled.organiser), "a", "house:easy")
    assert refilled.entries.entered().count() == 5


def test_the_late_entrant_who_filled_the_tournament_can_take_the_vacant_place(refilled):
    acts.substitute(refilled, intent(refilled.organiser), "a", "e")

    assert refilled.entries.entered().count() == 4
    assert refilled.entries.get(player__username="a").status == "replaced"


@pytest.mark.parametrize("referee_has_run", [False, True])
def test_a_place_that_has_forfeited_its_knockout_table_cannot_be_handed_over(referee_has_run):
    tournament = running(knockout(), players=named("abcd"))
    host = intent(tournament.organiser)
    entries.withdraw(tournament, host, "a")
    if referee_has_run:
        resolving.resolve_moves(timezone.now())

    with refused("nothing_to_play"):
        acts.substitute(tournament, host, "a", "house:easy")


def test_in_a_double_elimination_a_forfeited_place_plays_on_in_the_lower_bracket():
    tournament = running({"format": "double_elimination", "table_size": 2}, players=named("abcd"))
    entries.withdraw(tournament, intent(tournament.organiser), "a")

    act = acts.substitute(tournament, intent(tournament.organiser), "a", "house:easy")
    resolving.resolve_moves(timezone.now())
    decide_round(tournament)

    assert act.other.username in names_playing(tournament)


@pytest.mark.parametrize("stages", [[swiss(2, 2)], [swiss(2, 1), swiss(2, 3, cut=2)], [swiss(2, 1), knockout(cut=2)]])
def test_a_place_with_no_round_left_cannot_be_handed_over(stages):
    tournament = running(*stages, players=named("abcd"))
    decide_round(tournament)

    with refused("nothing_to_play"):
        acts.substitute(tournament, intent(tournament.organiser), "d", "house:easy")


def test_disqualifying_a_replaced_player_forfeits_the_seat_that_the_round_awaits():
    tournament = running(players=named("abcd"))
    host = intent(tournament.organiser)
    for name in "ab":
        acts.substitute(tournament, host, name, "house:easy")
    assert "disqualify/?player=a" in manage(tournament, "entrants").html

    acts.disqualify(tournament, host, "a")
    resolving.resolve_moves(timezone.now())

    assert names_playing(tournament) == ["b", "c"]
    decide_round(tournament, seated_at(open_matches(tournament)[0]))
    with refused("replaced"):
        acts.disqualify(tournament, host, "b")


def test_withdrawing_a_replaced_player_forfeits_that_seat_too():
    tournament = running(players=named("abcd"))
    acts.substitute(tournament, intent(tournament.organiser), "a", "house:easy")

    for _ in range(2):
        entries.withdraw(tournament, intent(tournament.organiser), "a")
    resolving.resolve_moves(timezone.now())

    assert (names_playing(tournament), tournament.acts.filter(kind="withdraw").count()) == (["b", "c"], 1)


@pytest.mark.parametrize(
    ("stage", "in_draft", "protected"), [(swiss(), False, "h"), (swiss(), True, "h"), (knockout(), False, "deh")]
)
def test_an_organiser_who_plays_cannot_replace_their_own_opponent(stage, in_draft, protected):
    host = person("a", is_organiser=True)
    tournament = running(stage, players=[host, *named("bcdefgh")], organiser=host, review_rounds=in_draft)

    for name in protected:
        with refused("own_table"):
            acts.substitute(tournament, intent(host), name, "house:easy")

    assert acts.substitute(tournament, intent(host), "b", "house:easy")
    assert acts.substitute(tournament, intent(staff()), "h", "house:easy")


def test_a_ban_is_shown_as_one_and_has_a_line_in_the_log():
    players = named("abcd")
    tournament = running(players=players)

    moderation.ban(players[0], staff(), timezone.now())
    for _ in range(2):
        direct(tournament)

    assert open_page(None, "tournaments:log", tournament.pk).text.count("The account of a was banned.") == 1
    standings = open_page(None, "tournaments:standings", tournament.pk).text
    assert ("Banned" in standings, "Withdrawn" in standings) == (True, False)
