"""Pages, API, exports and ledger tell the same story. This costs more, so it is checked after only some steps."""

import csv
import html
import io
import re
from collections import defaultdict

import pytest
from django.test import Client

from accounts.names import display_name
from ratings.models import Result

PUBLIC_PAGES = ["", "entrants/", "rounds/", "log/"]
ORGANISERS_PAGES = ["", "entrants/", "matches/", "log/"]
PAGE_ROW = re.compile(r'class="place[^"]*">=?(\d+)<.*?<a class="who" href="([^"]+)">(.*?)</a>', re.DOTALL)


def check_agreement(world):
    world.settle()
    entrants_pages = []
    if world.view.started_rounds:
        results = results_by_match(world)
        check_standings_file(world)
        entrants_pages = check_standings_page(world)
        check_ledger(world, results)
        check_points(world, results)
    open_some_pages(world, entrants_pages)


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def results_by_match(world):
    """The API's results, which must be those of the file, and of the finished matches of the rounds that stand."""
    seats = world.get_list("results/")
    in_file = [(row["match"], row["player"], int(row["rank"])) for row in rows_of(world.get("results.csv"))]
    assert in_file == [(seat["match"], seat["player"], seat["rank"]) for seat in seats], "the results file differs"
    results = defaultdict(list)
    for seat in seats:
        results[seat["match"]].append(seat)
    published = [one for one in world.view.rounds if one != world.view.running_duplicate]
    standing = [match for one in published for table in one["tables"] for match in table["matches"]]
    finished = [match for match in standing if world.view.match_statuses[match] == "finished"]
    assert list(results) == finished, "the results are not those of the rounds"
    return results


def check_standings_file(world):
    in_file = [(int(row["rank"]), row["player"], float(row["points"])) for row in rows_of(world.get("standings.csv"))]
    expected = [(row["rank"], row["player"], round(row["points"], 4)) for row in world.view.standings]
    assert in_file == expected, "the standings file differs"


def check_standings_page(world):
    """Gives the addresses that its names lead to."""
    rows = PAGE_ROW.findall(Client().get(f"/tournaments/{world.id}/standings/").content.decode())
    shown = [(int(rank), html.unescape(re.sub("<[^>]+>", "", name))) for rank, _, name in rows]
    assert shown == [(row["rank"], display_name(row["player"])) for row in world.view.standings], "the page differs"
    return [address for _, address, _ in rows]


def check_ledger(world, results):
    counted = Result.objects.filter(match__in=list(world.view.match_statuses)).exclude(exclusion="void")
    stages, expected = world.view.tournament["stages"], {}
    for match, seats in results.items():
        if stages[seats[0]["stage"] - 1]["format"] != "duplicate":
            expected[match] = [seat["rank"] for seat in seats]
    assert dict(counted.values_list("match", "ranks")) == (expected if world.view.tournament["rated"] else {}), (
        "the ledger differs"
    )


def check_points(world, results):
    """Worked out afresh from the results, at tables of one match."""
    earned = {}
    for seats in results.values():
        for seat in seats:
            others = [other["rank"] for other in seats if other is not seat]
            beaten = sum(rank > seat["rank"] for rank in others) + others.count(seat["rank"]) / 2
            earned[seat["stage"], seat["round"], seat["player"]] = beaten / len(others)
    for row in world.view.standings:
        assert row["points"] == pytest.approx(row["adjustment"] + sum(line["points"] for line in row["rounds"]))
        if not row["stage"] or row["player"] in world.substitutions:
            continue
        stage = world.view.tournament["stages"][row["stage"] - 1]
        if stage["format"] == "duplicate":
            assert row["points"] == pytest.approx(row["adjustment"] + sum(filter(None, row["deals"])), abs=1e-5)
        elif stage["matches_per_table"] == 1:
            for line in row["rounds"]:
                if line["kind"] == "played":
                    expected = earned[row["stage"], line["round"], row["player"]]
                    assert line["points"] == pytest.approx(expected), "the points are not those of the results"


def open_some_pages(world, entrants_pages):
    view, random = world.view, world.random
    public = [f"/tournaments/{world.id}/{page}" for page in PUBLIC_PAGES] + entrants_pages[:2]
    if any(stage["format"] in ("knockout", "double_elimination") for stage in view.tournament["stages"]):
        public += [f"/tournaments/{world.id}/bracket/"] * 2
    reader = "organiser"
    if view.tournament["started_at"]:
        reader = random.choice([name for name in world.cast.players if name not in world.banned])
    console = f"/organise/{world.id}/{random.choice(ORGANISERS_PAGES)}"
    for name, address in (reader, random.choice(public)), ("organiser", console):
        world.story.append(f"{name} opens {address}")
        assert world.cast.browsers[name].get(address).status_code == 200
