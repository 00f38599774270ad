import pytest
from django.utils import timezone

from games.play import rulings
from tests.harness.events import DAY, at_once, direct, intent, open_matches, players_of, running, scheduled, seated_at
from tests.harness.play import Api
from tests.tournaments.organiser.browsing import open_page
from tests.tournaments.pages.reading import at, pages_of, read
from tournaments.actions import acts

pytestmark = pytest.mark.django_db


def decide(tournament, matches):
    for match in matches:
        rulings.rule(match.pk, [1, 2], "Decided for the test.", None, timezone.now())
    direct(tournament)


@pytest.mark.slow
def test_a_player_sees_all_their_tables_and_the_turns_of_every_round():
    tournament = running(at_once(round_limit=8 * DAY), game="wriggle")
    ana = players_of(tournament)[0]
    own = [match for match in open_matches(tournament) if ana in seated_at(match)]

    page = read(at(tournament), ana)
    for words in "3 of your matches are waiting", "All rounds · Ends by", "Round 1: Table", "Round 3: Table":
        assert words in page
    assert "The rounds together last at most 8 days. At each full table you have a time bank of about 6 days" in page

    decide(tournament, [match for match in own if match.fixture.round.number > 1])
    assert "It is your turn" in read(at(tournament), ana)
    decide(tournament, [match for match in own if match.fixture.round.number == 1])
    assert "All your tables are over." in read(at(tournament), ana)
    for path in pages_of(tournament):
        assert "Friday cup" in read(path, ana)


def test_the_organiser_can_tell_the_tables_of_each_round_apart():
    tournament = running(at_once(round_limit=DAY))
    acts.extend(tournament, intent(tournament.organiser), 3_600)

    page = open_page(tournament.organiser, "organiser:event", tournament.pk).text
    for words in "All rounds", "Round 1: Table 2", "Round 3: Table 2", "Extended by 1 hour":
        assert words in page
    assert "All rounds. Time added" in read(at(tournament, "log"))
    held = Api(tournament.organiser).get(f"tournaments/{tournament.pk}/holdups/").json()
    assert len({(match["round"], match["table"]) for match in held["matches"]}) == 6


@pytest.mark.parametrize(
    ("per_turn", "words"),
    [
        (2 * DAY, "One visit a day is enough"),
        (DAY, "It takes two visits a day"),
        (4 * 3_600, "Two visits a day are not enough. Players must be ready to move within about 4 hours"),
        (60, "Players must stay online"),
    ],
)
def test_the_terms_say_how_often_a_player_must_come(per_turn, words):
    tournament = scheduled(at_once(4, 4, round_limit=21 * DAY), clock={"per_turn": per_turn})
    assert words in read(at(tournament))
