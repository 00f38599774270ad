"""Short ways to set a season's scene."""

from tests.harness.events import decide_all, running, swiss
from tests.harness.play import Api


def played(season, best_first, **settings):
    """An event of one table, in the season, that ended in this order."""
    settings = {"organiser": season.organiser, "season": season.pk, "game": "kaeng"} | settings
    tournament = running(swiss(len(best_first), 1), players=best_first, **settings)
    decide_all(tournament, best_first)
    return tournament


def state_of(season):
    return Api().get(f"seasons/{season.pk}/").json()


def rows_of(season):
    return Api().get(f"seasons/{season.pk}/standings/").json()["results"]


def table_of(season):
    return [(row["rank"], row["player"], row["points"]) for row in rows_of(season)]


def patch(user, path, **body):
    return Api(user).patch(path, body, "application/json")


def end(season):
    return Api(season.organiser).post(f"seasons/{season.pk}/end/").json()
