import pytest
from django.utils import timezone

from foundation.refusals import Refusal
from games.models import LiveMatch
from games.play import rulings
from games.play.result_sheets import enter_result
from games.rules.contract import Result
from ratings.models import Change
from tests.harness.play import Api, person, seen_by, settle, staff, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def players():
    return [person(), person(), person()]


@pytest.fixture
def sheet(players):
    return start("kaeng", players, hosted=False, rated=True)


def test_a_match_that_is_not_hosted_is_not_dealt_and_cannot_be_resigned(sheet, players):
    state = seen_by(players[0], sheet)

    assert (state.status, state.hosted, state.view, state.legal, state.deadline) == ("playing", False, {}, [], None)
    assert not LiveMatch.objects.exists()
    assert Api(players[0]).post(f"matches/{sheet.pk}/resign/").json()["code"] == "not_hosted"


@pytest.mark.parametrize(
    ("ranks", "scores", "result"),
    [
        (None, [-60, 120, -60], Result((2, 1, 2), (-60, 120, -60), (0, 0, 0))),
        ([1, 1, 2], None, Result((1, 1, 3), (0, 0, 0), (0, 0, 0))),
        ([3, 1, 2], [0, 5, 0], Result((3, 1, 2), (0, 5, 0), (0, 0, 0))),
    ],
)
def test_its_result_is_entered_once_and_is_rated_but_has_no_record(sheet, ranks, scores, result):
    assert [enter_result(sheet.pk, ranks, scores, timezone.now()) for _ in range(2)] == [True, False]
    settle()

    assert (seen_by(None, sheet).result, Change.objects.count()) == (result, 3)
    assert Api().get(f"matches/{sheet.pk}/record/").json()["code"] == "no_record"
    with pytest.raises(Refusal, match="is over"):
        enter_result(sheet.pk, [1, 2, 3], None, timezone.now())


@pytest.mark.parametrize(("ranks", "scores"), [(None, None), ([1, 2], None), (None, [1, 2]), (None, [0, 0, 10**10])])
def test_a_result_that_does_not_fit_the_seats_is_refused(sheet, ranks, scores):
    with pytest.raises(Refusal, match="each of the 3 seats"):
        enter_result(sheet.pk, ranks, scores, timezone.now())


def test_a_hosted_match_takes_no_typed_result(players):
    with pytest.raises(Refusal, match="played on the site"):
        enter_result(start("kaeng", players).pk, [1, 2, 3], None, timezone.now())


def test_a_ruling_finishes_a_blank_sheet(sheet):
    rulings.rule(sheet.pk, [2, 1, 3], "They went home", staff(), timezone.now())

    state = seen_by(None, sheet)
    assert (state.ending, state.result) == ("ruling", Result((2, 1, 3), (0, 0, 0), (0, 0, 0)))


def test_its_page_names_the_players_and_offers_no_replay(client, sheet, players):
    before = client.get(sheet.get_absolute_url()).text
    enter_result(sheet.pk, None, [-60, 120, -60], timezone.now())
    after = client.get(sheet.get_absolute_url()).text

    assert (players[1].username in before, "real cards" in before) == (True, True)
    assert ("120" in after, "replay/" in after) == (True, False)
