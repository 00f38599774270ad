import pytest

from tests.harness.events import decide_round, intent, knockout, players_of, running
from tests.tournaments.pages.reading import at, read
from tournaments.actions import acts
from tournaments.actions.entering import entries

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_the_pages_say_why_one_of_two_finalists_who_left_is_first():
    tournament = running(knockout(), players=4)
    first, second, *_ = players_of(tournament)
    acts.pause(tournament, intent(tournament.organiser))
    decide_round(tournament)
    for finalist in (first, second):
        entries.withdraw(tournament, intent(finalist))

    acts.resume(tournament, intent(tournament.organiser))

    assert list(tournament.entries.by_seed().values_list("place", flat=True)) == [1, 2, 3, 3]
    page = read(at(tournament, "entrant", tournament.entries.get(player=first).pk))
    assert f"{first} went as far as {second}, and is ahead as the better seed." in page
