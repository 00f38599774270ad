"""Each match is weighed by its length."""

from datetime import timedelta
from importlib import import_module
from io import StringIO
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from benchmarks.rating_worlds import FIRST_DAY, simulated_matches
from ratings.engine.population import Played, Population
from ratings.engine.tally import Accuracy
from ratings.files import read_results
from ratings.import_export import imports
from ratings.import_export.export import export_ledger
from ratings.ledger import intake
from ratings.ledger.lengths import length_of
from ratings.models import Ledger, Result
from tests.harness.play import Api, person
from tests.ratings.scenes import catch_up, finish, fresh_run, ratings


def rate(matches):
    population, accuracy = Population(), Accuracy()
    for match, outcome in zip(matches, population.play(matches), strict=True):
        accuracy.add_match(match.ranks, outcome.effects)
    return population, accuracy.log_loss


@pytest.mark.parametrize(
    ("game", "seats", "options", "length"),
    [
        ("pets", 2, {"tokens": 3}, 1),
        ("pets", 5, {"tokens": 2}, 1),
        ("pets", 2, {"tokens": 1}, 0.25),
        ("kaeng", 4, {"deals": 1, "ante": 5}, 0.2),
        ("wriggle", 8, {"target": 100}, 5),
        ("kaeng", 2, {}, 1),
    ],
)
def test_length_is_a_multiple_of_the_default_match(game, seats, options, length):
    assert length_of(game, seats, options) == length


@pytest.mark.slow
@pytest.mark.parametrize("power", [0.25, 0.75])
def test_it_learns_how_a_lead_grows_with_length_and_predicts_better(power):
    world = simulated_matches(2000, players=20, spread=160, sizes=[3], lengths=[0.2, 1, 4], power=power)
    matches = list(world)

    population, loss = rate(matches)

    assert population.calibration.stretch(2) == pytest.approx(2**power, rel=0.06)
    assert loss < rate([match._replace(length=1) for match in matches])[1]


@pytest.mark.slow
def test_equal_players_who_prefer_different_lengths_end_level():
    """A lead of 241 points wins 4 in 5 usual matches, and 2 in 3 of those a quarter as long."""
    matches = []
    for number in range(900):
        matches.append(Played(["short", "rival"], [1, 2] if number % 3 else [2, 1], FIRST_DAY, 0.25))
        matches.append(Played(["long", "rival"], [1, 2] if number % 5 else [2, 1], FIRST_DAY, 1))

    def gap(played):
        now = rate(played)[0].ratings(FIRST_DAY)
        return now["long"].rating - now["short"].rating

    assert abs(gap(matches)) < 25
    assert gap([match._replace(length=1) for match in matches]) > 90


@pytest.fixture
def mixed(db):
    table, yesterday = [person("ana"), person("bo")], timezone.now() - timedelta(days=1)
    played = [finish(table, at=yesterday + timedelta(hours=tokens), options={"tokens": tokens}) for tokens in (1, 3, 5)]
    catch_up()
    truth = [(table, [1, 2], match.finished_at, length) for match, length in zip(played, (0.25, 1, 1.75), strict=True)]
    return played, truth


def test_the_site_weighs_each_match_and_says_so(mixed, client):
    played, truth = mixed

    assert ratings() == fresh_run(truth) != fresh_run([match[:3] for match in truth])
    assert [line["length"] for line in Api().get("ratings/pets/changes/ana/").json()["results"]] == [1.75, 1, 0.25]
    profile = client.get("/players/ana/").text
    assert (profile.count("A short match, 25%"), profile.count("A long match, 175%")) == (1, 1)
    assert "rated again" not in profile
    assert "counts as 71 in a match half" in client.get("/ratings/pets/luck/").text
    voided = intake.preview_ruling(played[1], None)
    assert {each.player.name: each.after for each in voided.largest} == fresh_run(truth[::2])


def test_the_export_carries_lengths_to_the_command_and_to_another_ledger(mixed, tmp_path):
    (file := tmp_path / "export.csv").write_bytes(contents := b"".join(export_ledger("pets")))

    call_command("rate", file, stdout=(printed := StringIO()))
    source = imports.upload("kaeng", "export.csv", contents)
    imports.confirm(source, read_results(contents), {}, timezone.now(), correcting=False)
    catch_up()

    assert f"{ratings()['ana']:.1f}" in printed.getvalue()
    assert ratings("kaeng") == ratings("pets")


@pytest.mark.parametrize(
    ("first", "second", "lengths"),
    [
        ("", "", [1]),
        ("0,5", "", [0.5]),
        ("2", "2.0", [2]),
        ("1", "2", []),
        ("0", "", []),
        ("nan", "", []),
        ("x", "", []),
    ],
)
def test_a_files_length_is_one_number_for_a_match(first, second, lengths):
    header = "match;played_at;player;rank;Relative length\n"
    results = read_results(f"{header}1;2024-03-01;Bo;1;{first}\n1;2024-03-01;Cy;2;{second}\n")

    assert [match.length for match in results.matches] == lengths
    assert ["relative length" in problem.detail for problem in results.problems] == ([] if lengths else [True])


def test_the_upgrade_rates_the_past_again_and_tells_those_who_had_one(mixed, client):
    migration, editor = import_module("ratings.migrations.0003_match_lengths"), SimpleNamespace(connection=connection)
    Result.objects.update(length=1)
    finish([person(), person()], game="kaeng")
    call_command("rebuild_ratings", verbosity=0)
    catch_up()
    stored = dict(Ledger.objects.values_list("game", "calibration"))
    migration.forget_lengths(apps, editor)
    Ledger.objects.update(stale_since=None)

    migration.weigh_by_length(apps, editor)

    assert dict(Ledger.objects.values_list("game", "calibration")) == stored
    assert Ledger.objects.exclude(stale_since=None).get().game == "pets"
    catch_up()
    assert ratings() == fresh_run(mixed[1])
    finish([person("cy"), person()])
    catch_up()
    assert ["rated again" in client.get(f"/players/{name}/").text for name in ("ana", "cy")] == [True, False]
