import pytest

from tests.harness.events import decide_round, knockout, open_matches, running, seated_at, swiss
from tests.harness.play import settle
from tests.tournaments.organiser.browsing import manage, open_page

pytestmark = pytest.mark.django_db

PREVIEW, CONFIRM = "Preview the changes", "Confirm the ruling"


def ranks(match):
    return list(match.seats.values_list("rank", flat=True))


def overturning(tournament, match):
    first, second = ranks(match)
    page = open_page(tournament.organiser, "organiser:ruling", match.pk)
    return page.press(PREVIEW, place0=second, place1=first, reason="Misreported.")


def after_one_round(*stages):
    tournament = running(*stages)
    match = open_matches(tournament)[0]
    decide_round(tournament)
    loser = match.seats.get(rank=2).player
    return tournament, match, loser


@pytest.mark.slow
def test_a_correction_shows_standings_and_ratings_and_changes_nothing_until_confirmed():
    tournament, match, loser = after_one_round(swiss(rounds=1))
    settle()
    before = ranks(match)

    preview = overturning(tournament, match)

    assert f"{loser} 3 → 1 0 → 1" in preview.text
    assert "No rating would change." not in preview.text
    assert ranks(match) == before
    preview.press(CONFIRM)
    assert ranks(match) == before[::-1]


@pytest.mark.slow
def test_places_changed_since_the_preview_are_previewed_again():
    tournament, match, _loser = after_one_round(swiss(rounds=1))
    before = ranks(match)

    again = overturning(tournament, match).press(CONFIRM, place0=1, place1=1)

    assert ("The preview has changed" in again.text, ranks(match)) == (True, before)
    again.press(CONFIRM)
    assert ranks(match) == [1, 1]


@pytest.mark.slow
@pytest.mark.parametrize("later", ["keep", "redraw"])
def test_later_tables_that_depend_on_a_result_change_only_by_the_organisers_choice(later):
    tournament, match, loser = after_one_round(knockout())
    [final] = open_matches(tournament)

    preview = overturning(tournament, match)
    undecided = preview.press(CONFIRM)
    assert f"Other players would have sat at its tables. In: {loser}." in preview.text
    assert "1 later match becomes void" in preview.text
    assert (undecided.status, match.rulings.count()) == (409, 1)
    for _ in range(2):
        assert "The ruling stands." in undecided.press(CONFIRM, later=later).text

    [playing] = open_matches(tournament)
    assert (playing == final, loser in seated_at(playing)) == (later == "keep", later == "redraw")
    assert tournament.acts.filter(kind="rule").count() == 1


@pytest.mark.slow
def test_a_redraw_that_would_void_more_than_was_shown_is_previewed_again():
    tournament, match, _loser = after_one_round(swiss(rounds=3))
    stale = overturning(tournament, match).press("Preview this choice", later="redraw")
    decide_round(tournament)

    assert "The preview has changed" in stale.press(CONFIRM, later="redraw").text
    assert not tournament.rounds.filter(status="void").exists()


@pytest.mark.slow
def test_an_open_match_needs_every_place_or_is_voided():
    tournament = running()
    match = open_matches(tournament)[0]

    page = open_page(tournament.organiser, "organiser:ruling", match.pk).press(PREVIEW, place0=1, reason="No show.")
    assert "Give every player a place." in page.text
    page.press(PREVIEW, verdict="void").press(CONFIRM)

    match.refresh_from_db()
    assert match.status == "void"


def test_a_preview_in_an_unfinished_series_shows_the_table_and_says_when_it_will_count():
    tournament = running(swiss(matches_per_table=3), players=2)
    match = open_matches(tournament)[0]
    winner, loser = seated_at(match)

    page = open_page(tournament.organiser, "organiser:ruling", match.pk).press(PREVIEW, place0=1, place1=2, reason="-")

    assert "Table 1, match 1" in page.text
    assert f"{winner} 1 0 → 1 {loser} 1 → 2 0" in page.text
    assert "once its other matches are over" in page.text
    assert "No place or points would change." not in page.text


@pytest.mark.slow
def test_the_preview_shows_the_figures_of_the_ticked_choice_and_no_other_can_be_confirmed():
    tournament, match, loser = after_one_round(knockout())
    decide_round(tournament)
    if_kept, if_redrawn = "If you keep the later rounds:", "If you draw them again:"

    undecided = overturning(tournament, match)
    redrawing = undecided.press(PREVIEW, later="redraw")

    assert (if_kept in undecided.text, if_redrawn in undecided.text) == (True, True)
    assert f"{loser} 3 → 1" in redrawing.text
    assert if_kept not in redrawing.text
    assert "The preview has changed" in redrawing.press(CONFIRM, later="keep").text


@pytest.mark.slow
def test_a_whole_table_is_decided_from_one_of_its_matches():
    tournament = running(swiss(rounds=1, matches_per_table=3), players=2)
    page = open_page(tournament.organiser, "organiser:ruling", open_matches(tournament)[0].pk)

    page.press(PREVIEW, place0=1, place1=2, whole_table="on", reason="No show.").press(CONFIRM)

    assert open_matches(tournament) == []
    assert "This holds for every match of the table." in manage(tournament, "log").text


@pytest.mark.slow
def test_after_keep_the_bracket_says_who_went_on_and_why():
    tournament, match, _loser = after_one_round(knockout())
    first_winner = match.seats.get(rank=1).player

    page = overturning(tournament, match).press(CONFIRM, later="keep")

    assert f"the later tables were kept, so {first_winner} went on." in page.text
    assert f"{first_winner} ✓" in page.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("later", "logged", "champions"),
    [("keep", "The tournament stays finished", 1), ("redraw", "The tournament was reopened", 0)],
)
def test_the_log_says_what_came_of_a_reversed_grand_final(later, logged, champions):
    tournament = running({"format": "double_elimination", "table_size": 2}, players=2)
    decide_round(tournament)
    [final] = open_matches(tournament)
    decide_round(tournament)

    overturning(tournament, final).press(CONFIRM, later=later)

    text = manage(tournament, "log").text
    assert (logged in text, "voided" in text) == (True, False)
    assert tournament.entries.filter(place=1).count() == champions
