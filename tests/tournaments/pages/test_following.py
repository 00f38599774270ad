"""Rounds, brackets, standings and the log, as players and visitors read them."""

from itertools import combinations
from typing import get_args, get_type_hints

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.play import rulings as match_rulings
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
)
from tests.harness.play import person, settle, staff
from tests.tournaments.pages.reading import at, browser_of, pages_of, read
from tournaments import formats
from tournaments.actions import acts, creating, rulings
from tournaments.actions.entering import entries
from tournaments.formats.table_results import SPLITS
from tournaments.models import Forecast, Table
from tournaments.pages import bracket, wording
from tournaments.policy import plans

pytestmark = pytest.mark.django_db


def double(table_size=2):
    return {"format": "double_elimination", "table_size": table_size}


def named(*names):
    return [person(name) for name in names]


def decide(tournament, ranks):
    for match in open_matches(tournament):
        match_rulings.rule(match.pk, ranks, "Decided for the test.", None, timezone.now())
    direct(tournament)


@pytest.mark.slow
@pytest.mark.parametrize(
    "stages",
    [[swiss(4, 2), knockout(4, cut=6)], [double()], [double(4)], [{"format": "league", "table_size": 2, "groups": 2}]],
    ids=["swiss-then-knockout", "double", "double-at-four", "groups"],
)
def test_every_page_opens_in_every_round(stages):
    tournament = running(*stages, players=7)
    client = browser_of(players_of(tournament)[-1])
    for _round in range(20):
        assert {client.get(path).status_code for path in pages_of(tournament)} == {200}
        if tournament.is_over:
            break
        decide_round(tournament)
    assert "Final places" in read(at(tournament)).partition("Announcements and rulings")[0]


def test_every_code_of_the_formats_has_words():
    assert set(wording.FORMAT_NAMES) == set(formats.FORMATS)
    assert set(wording.TIEBREAK_NAMES) == set(wording.TIEBREAK_MEANINGS) == set(formats.TIEBREAKS)
    assert set(wording.SEATING_REASONS) == {*get_args(get_type_hints(formats.Reason)["code"]), "swapped"}
    assert {*wording.UNPLAYED_ROUNDS, "played"} == set(get_args(get_type_hints(formats.RoundPoints)["kind"]))
    assert {*wording.TIE_SENTENCES, "rank"} == set(SPLITS)


@pytest.mark.slow
def test_a_player_is_led_to_the_table_that_awaits_them():
    tournament = running(swiss(), players=3)
    [match] = open_matches(tournament)
    first, second = seated_at(match)
    [resting] = set(players_of(tournament)) - {first, second}

    assert "It is your turn" in read(at(tournament), first)
    assert f'primary" href="{match.get_absolute_url()}"' in browser_of(first).get(at(tournament)).text
    assert "Your table is waiting for other players." in read(at(tournament), second)
    assert "You have a bye in this round." in read(at(tournament), resting)
    assert f"With a bye: {resting.username}" in read(at(tournament, "rounds"))


@pytest.mark.slow
def test_a_player_learns_that_they_missed_the_cut_or_are_out():
    tournament = running(swiss(2, 1), knockout(cut=4), players=6)
    seeds = players_of(tournament)
    decide_round(tournament)
    assert "You did not make the cut." in read(at(tournament), seeds[5])

    decide_round(tournament)
    assert "You are out of the bracket." in read(at(tournament), seeds[3])

    decide_round(tournament)
    assert "You won this tournament!" in read(at(tournament), seeds[0])
    assert "You finished in place 2 of 6" in read(at(tournament), seeds[1])


def test_the_arithmetic_shows_each_round_the_adjustment_and_what_split_neighbours():
    tournament = running(swiss(4, 1), players=named("ana", "bob", "cyd", "dee"))
    [match] = open_matches(tournament)
    decide(tournament, [{"ana": 1, "bob": 2, "cyd": 2, "dee": 4}[player.username] for player in seated_at(match)])
    acts.adjust(tournament, intent(tournament.organiser), "ana", -0.25)

    bob = read(at(tournament, "entrant", tournament.entries.get(player__username="bob").pk))
    ana = read(at(tournament, "entrant", tournament.entries.get(player__username="ana").pk))

    assert "Beat dee. Tied with cyd. Lost to ana. (1 + 1 × ½) ÷ 3 = 0.5" in bob
    assert "ana is ahead of bob on points, 0.75 to 0.5." in bob
    assert "bob and cyd are level on everything, and share the place." in bob
    assert "Adjusted by the organiser −0.25 Total 0.75" in ana
    assert "=2 bob 0.50" in read(at(tournament, "standings"))


def test_the_deciding_tie_break_is_named_with_both_figures():
    tournament = running(swiss(2, 1, tiebreaks=["seed"]), players=named("ana", "bob"))
    decide(tournament, [1, 1])

    page = read(at(tournament, "entrant", tournament.entries.first().pk))

    assert "ana and bob are level on points. The tie-break “Seed” decides, 1 to 2." in page


def test_a_tie_in_a_knockout_says_why_it_went_as_it_did():
    tournament = running(knockout(), players=named("ana", "bob"))
    decide(tournament, [1, 1])

    for page in "bracket", "rounds":
        assert "ana and bob tied on everything. ana is ahead as the better seed." in read(at(tournament, page))


@pytest.mark.slow
def test_the_bracket_shows_rounds_to_come_and_fills_them_in():
    tournament = running(double(), players=named("ana", "bob", "cyd", "dee"))
    assert "Lower 1.1 Loser of Upper 1.2 Loser of Upper 1.1" in read(at(tournament, "bracket"))
    assert "Second final If needed" in read(at(tournament, "bracket"))

    decide_round(tournament)

    assert "Final Winner of Upper 2.1 Winner of Lower 2.1" in read(at(tournament, "bracket"))
    assert "Loser of Upper 1.1" not in read(at(tournament, "bracket"))


@pytest.mark.slow
@pytest.mark.parametrize("stage", [knockout(), knockout(3), knockout(8), double(), double(4), double(7)], ids=str)
def test_no_two_boxes_of_a_bracket_overlap_or_leave_the_drawing(stage):
    tournament = scheduled(stage, game="wriggle")
    for wanted in 2, 5, 11, 23:
        while tournament.entries.count() < wanted:
            entries.enter(tournament, intent(person()))
        drawing = bracket.drawing_of(tournament, 0, None)
        for box in drawing.boxes:
            assert 0 <= box.x <= drawing.width - bracket.WIDTH
            assert 0 <= box.y <= drawing.height - box.height
        for one, other in combinations(drawing.boxes, 2):
            assert one.x != other.x or one.y + one.height <= other.y or other.y + other.height <= one.y


def test_a_huge_bracket_is_drawn_from_the_first_round_that_fits(monkeypatch):
    monkeypatch.setattr(bracket, "MOST_IN_A_COLUMN", 2)
    page = read(at(running(knockout(), players=8), "bracket"))

    assert "The rounds before round 2 have too many tables to draw" in page
    assert "Table 2.1 Winner of Table 1.1" in page


def test_a_running_tournament_shows_the_chances():
    tournament = running(swiss(), knockout(cut=2), players=named("ana", "bob", "cyd", "dee"))
    ana, bob, *_rest = tournament.entries.all()
    Forecast.objects.update(chances={ana.pk: [0.424, 1], bob.pk: [0, 0.3]}, runs=500)

    page = read(at(tournament, "standings"))

    assert "ana 0.00 42% >99%" in page
    assert "bob 0.00 <1% 30%" in page
    assert "500 times" in page


def test_a_draft_round_is_on_no_public_page():
    tournament = running(swiss(), review_rounds=True)

    assert "No round has started." in read(at(tournament, "rounds"), tournament.organiser)
    assert browser_of().get(at(tournament, "round", 1, 1)).status_code == 404
    assert browser_of().get(at(tournament, "table", Table.objects.first().pk)).status_code == 404


@pytest.mark.slow
def test_the_log_tells_each_act_with_who_and_why_but_not_who_was_invited():
    tournament = scheduled(swiss(round_limit=86_400), players=named("ana", "bob"), late_entry=True)
    host = tournament.organiser
    plan = plans.plan_of(tournament)
    plan.capacity, plan.name = 20, "Saturday cup"
    creating.edit(tournament, intent(host), plan)
    entries.enter(tournament, intent(host), person("secret", email="secret@example.org").username)
    tournament.starts_at = timezone.now()
    tournament.wake_at = tournament.starts_at
    tournament.save()
    direct(tournament)
    extension = acts.extend(tournament, intent(host, "Holidays."), 2 * 86_400)
    acts.undo(tournament, intent(host), extension.pk)
    acts.adjust(tournament, intent(host), "ana", 0.5)
    acts.announce(tournament, intent(host), "Play nicely.")
    [match] = open_matches(tournament)
    rulings.rule(match.pk, intent(host, "They agreed."), [2, 1])
    first, second = (player.username for player in seated_at(match))

    page = read(at(tournament, "log"))

    assert f"The result is now: 1. {second}, 2. {first}. See the match They agreed. {host.username}" in page
    assert "Round extended Taken back Round 1. Time added: 2 days. Holidays." in page
    assert "Points for ana: +0.5." in page
    assert "What changed: name, entry conditions." in page
    assert "Play nicely." in read(at(tournament))
    assert not any("secret" in read(path) for path in pages_of(tournament))


@pytest.mark.slow
def test_a_cancelled_or_closed_tournament_says_why():
    lonely, called_off, deserted = scheduled(players=1), scheduled(), running(swiss(), players=2)
    acts.cancel(called_off, intent(called_off.organiser, "The hall is flooded."))
    entries.withdraw(deserted, intent(players_of(deserted)[0]))
    settle()
    direct(lonely, lonely.starts_at)

    assert "cancelled. Too few players had entered by the start." in read(at(lonely))
    assert "The organiser called it off. The hall is flooded." in read(at(called_off))
    assert "closed early. Too few players were left to go on." in read(at(deserted))


@pytest.mark.slow
def test_what_users_wrote_stays_text():
    evil = "<img src=x>%(a)s"
    tournament = running(knockout(), players=named("<img src=y>", "bob"), name=evil, description=evil)
    acts.announce(tournament, intent(tournament.organiser, evil), evil)
    match = open_matches(tournament)[0]
    rulings.rule(match.pk, intent(tournament.organiser, evil), [1, 1])
    direct(tournament)

    for path in [*pages_of(tournament), "/tournaments/", "/players/bob/", match.get_absolute_url()]:
        page = browser_of(players_of(tournament)[0]).get(path).text
        assert "&lt;img src=x&gt;%(a)s" in page
        assert "<img src=x" not in page
        assert "<img src=y" not in page


def test_standings_and_results_download_whole_and_names_run_no_formula():
    tournament = running(swiss(2, 1), players=named("=ana", "bob"))
    decide_all(tournament)

    def fetch(*file):
        return browser_of().get(at(tournament, "download", *file))

    assert [row["player"] for row in fetch("standings", "json").json()] == ["=ana", "bob"]
    assert sorted(row["rank"] for row in fetch("results", "json").json()) == [1, 2]
    assert "1,'=ana,1" in fetch("standings", "csv").text
    assert fetch("results", "csv")["Content-Disposition"] == f'attachment; filename="results-{tournament.pk}.csv"'
    assert fetch("seeds", "csv").status_code == 404


def test_odd_addresses_get_a_page_or_a_404():
    tournament, huge = running(swiss(2, 1), knockout()), "9" * 40
    pages = {
        at(tournament, "standings") + "?stage=2": 404,
        at(tournament, "standings") + f"?page={huge}": 200,
        at(tournament, "bracket") + "?stage=²": 404,
        at(tournament, "bracket") + f"?from={huge}": 200,
        at(tournament, "entrants") + "?q=%25_": 200,
        at(tournament, "round", huge, huge): 404,
        at(tournament, "table", huge): 404,
        at(tournament, "entrant", huge): 404,
        at(tournament, "download", "standings", "csv") + "?stage=0": 404,
        "/tournaments/?state=nonsense&game=chess&page=x": 200,
    }

    assert {path: browser_of().get(path).status_code for path in pages} == pages


@pytest.mark.slow
def test_no_page_needs_more_queries_for_more_players():
    def queries(players):
        tournament = running(swiss(4, 1), knockout(4), players=players)
        decide_round(tournament)
        client, counts = browser_of(players_of(tournament)[0]), []
        for path in pages_of(tournament):
            cache.clear()
            with CaptureQueriesContext(connection) as captured:
                client.get(path)
            counts.append(len(captured))
        return counts

    assert all(many <= few + 2 for few, many in zip(queries(8), queries(64), strict=True))  # the turn that awaits one


def test_a_large_tournaments_standings_may_lag_but_its_final_places_do_not(monkeypatch):
    monkeypatch.setattr("tournaments.queries.cache.LARGE", 1)
    tournament = running(swiss(2, 2), players=named("ana", "bob"))
    read(at(tournament, "standings"))

    decide_round(tournament)
    assert "ana 0.00" in read(at(tournament, "standings"))

    decide_round(tournament)
    assert "ana 2.00" in read(at(tournament, "standings"))


def test_a_match_names_its_tournament_and_a_profile_its_places():
    tournament = running(swiss(2, 1, matches_per_table=2), players=named("ana", "bob"))
    match = open_matches(tournament)[1]
    assert "Friday cup Round 1 · Table 1 · Match 2 of 2" in read(match.get_absolute_url())

    decide_all(tournament)

    assert "Played: 1. Won: 0." in read("/players/bob/")
    assert "Place 2 of 2" in read("/players/bob/")


def test_only_its_managers_are_offered_the_console():
    tournament = scheduled()

    assert "Manage" in read(at(tournament), tournament.organiser)
    assert "Manage" in read(at(tournament), staff())
    assert "Manage" not in read(at(tournament), person(is_organiser=True))


def test_the_matches_of_one_table_are_told_apart_in_my_turns_and_on_the_board():
    tournament = running(swiss(2, 1, matches_per_table=2), players=2, game="wriggle")
    player = players_of(tournament)[0]

    for number, match in enumerate(open_matches(tournament), 1):
        caption = f"Match {number} of 2 · Friday cup"
        assert caption in read("/turns/", player)
        assert caption in read(match.get_absolute_url(), player)
