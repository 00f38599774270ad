"""Short ways to set the scene of an event in person."""

from tests.harness.events import intent, open_matches, scheduled, seated_at, swiss
from tests.harness.play import Api
from tournaments.actions.entering import entries
from tournaments.director import starting


def coming(*stages, guests=(), **settings):
    tournament = scheduled(*stages or [swiss(4, 1)], mode="in_person", **settings)
    for name in guests:
        entries.enter_guest(tournament, intent(tournament.organiser), name)
    return tournament


def night(*stages, **settings):
    tournament = coming(*stages, **settings)
    starting.start(tournament, intent(tournament.organiser))
    return tournament


def one_table(players=4, game="kaeng", **settings):
    """The tournament, its only match, and the players in seat order."""
    tournament = night(players=players, game=game, **settings)
    [match] = open_matches(tournament)
    return tournament, match, seated_at(match)


def report(user, match, **result):
    return Api(user).post(f"matches/{match.pk}/report/", result)


def enter_results(tournament):
    """The organiser's word on every open table: the first seat wins, and so on."""
    for match in open_matches(tournament):
        ranks = list(range(1, match.seats.count() + 1))
        assert report(tournament.organiser, match, ranks=ranks).status_code == 200
