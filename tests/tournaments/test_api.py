import csv
import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from tests.harness.events import DAY, decide_all, open_matches, players_of, running, scheduled, season, swiss
from tests.harness.play import Api, bot, person, staff
from tests.tournaments.seasons.scenes import played
from tournaments.api import acts
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def body(**changes):
    starts_at = (timezone.now() + timedelta(hours=1)).isoformat()
    return {"name": "Friday Pets", "game": "pets", "starts_at": starts_at, "stages": [swiss(4, 2)], **changes}


def test_four_fields_make_a_rated_tournament_that_is_open_to_all():
    reply = Api(person(is_organiser=True)).post("tournaments/", body())

    made = reply.json()
    assert reply.status_code == 201
    assert (made["status"], made["rated"], made["admits"], made["ends_by"]) == ("registration", True, "all", None)
    assert made["clock"] == {"per_turn": DAY}
    assert Api().get("tournaments/").json() == {"results": [made], "next": None}


def test_ends_by_adds_up_the_limits_of_every_stage():
    stages = [
        swiss(4, 4, round_limit=14 * DAY),
        {"format": "knockout", "cut": 8, "table_size": 4, "advance": 2, "matches_per_table": 3, "round_limit": DAY},
    ]

    made = Api(staff()).post("tournaments/", body(stages=stages, starts_at="2999-01-08T19:00:00+07:00")).json()

    assert parse_datetime(made["ends_by"]) - parse_datetime(made["starts_at"]) == timedelta(days=58)


def test_a_tournament_is_entered_started_and_read():
    host, ana, tabby = Api(staff()), person("ana"), bot("tabby")
    path = f"tournaments/{host.post('tournaments/', body(stages=[swiss(2, 1)], seeding='entry')).json()['id']}/"

    assert [Api(ana).post(f"{path}entries/", {}).status_code for _ in range(2)] == [201, 200]
    assert host.post(f"{path}entries/", {"player": "TABBY"}).json()["status"] == "entered"
    assert host.post(f"{path}entries/", {"player": "house:easy"}).json()["player"] == "house-easy-1"
    assert [host.post(f"{path}start/").json()["status"] for _ in range(2)] == ["running", "running"]

    [played] = Api().get(f"{path}rounds/").json()["results"]
    assert (played["stage"], played["number"], played["status"], played["byes"]) == (1, 1, "running", ["house-easy-1"])
    [table] = played["tables"]
    match = Api().get(f"matches/{table['matches'][0]}/").json()
    assert table["players"] == [seat["name"] for seat in match["seats"]]

    ranks = [1 if name == tabby.username else 2 for name in table["players"]]
    ruled = host.post(f"matches/{match['id']}/ruling/", {"ranks": ranks, "reason": "Played on paper."})
    assert (ruled.status_code, ruled.json()["result"]["ranks"]) == (200, ranks)
    assert Api().get(path).json()["status"] == "finished"
    rows = Api().get(f"{path}standings/").json()["results"]
    assert [(row["player"], row["points"]) for row in rows][::2] == [("tabby", 1), ("ana", 0)]
    assert list(rows[0]["tiebreaks"]) == ["opponents", "head_to_head", "wins"]


@pytest.mark.parametrize(
    ("changes", "status", "code"),
    [
        ({"name": " "}, 422, "invalid_tournament"),
        ({"name": 7}, 400, "invalid"),
        ({"game": "chess"}, 422, "unknown_game"),
        ({"options": {"tokens": 0}}, 422, "invalid_setup"),
        ({"stages": []}, 422, "invalid_stages"),
        ({"stages": [swiss(9)]}, 422, "invalid_stages"),
        ({"stages": [{"format": "swiss", "table_size": 4}]}, 422, "invalid_stages"),
        ({"clock": {"per_turn": 4}}, 400, "invalid"),
        ({"seeding": "height"}, 400, "invalid"),
        ({"starts_at": "2999-01-08T19:00:00"}, 400, "invalid"),
        ({"starts_at": "2001-01-08T19:00:00Z"}, 422, "invalid_tournament"),
        ({"starts_at": "9999-12-31T23:59:59Z"}, 422, "invalid_tournament"),
        ({"closes_at": "2999-01-01T00:00:00Z"}, 422, "invalid_tournament"),
        ({"capacity": 2, "min_players": 3}, 422, "invalid_tournament"),
        ({"min_rating": 1600, "max_rating": 1400}, 422, "invalid_tournament"),
        ({"time_zone": "../etc"}, 422, "invalid_tournament"),
        ({"late_entry": True, "stages": [{"format": "knockout", "table_size": 2}]}, 422, "invalid_tournament"),
    ],
)
def test_an_impossible_tournament_is_refused_and_not_stored(changes, status, code):
    reply = Api(staff()).post("tournaments/", body(**changes))

    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert not Tournament.objects.exists()


def test_only_an_events_own_organiser_or_staff_may_act_on_it():
    tournament = running()
    routes = [str(pattern.pattern).replace("<str:id>", tournament.pk) for pattern in acts.urlpatterns]
    routes += [f"tournaments/{tournament.pk}/{name}/" for name in ("start", "open", "clone", "roster")]
    routes.append(f"matches/{open_matches(tournament)[0].pk}/ruling/")

    for user in players_of(tournament)[0], person(is_organiser=True), person(is_staff=True):
        caller = Api(user)
        assert {caller.post(route, {"reason": "Mine."}).status_code for route in routes} == {403}
        assert caller.get(f"tournaments/{tournament.pk}/holdups/").status_code == 403
        assert caller.patch(f"tournaments/{tournament.pk}/", {"name": "Mine"}, "application/json").status_code == 403
    assert {Api().post(route, {}).status_code for route in routes} == {401}
    assert Api(person(is_staff=True)).post("tournaments/", body()).status_code == 403


def test_a_draft_is_private_until_it_is_opened():
    tournament = scheduled(draft=True)
    path, host = f"tournaments/{tournament.pk}/", Api(tournament.organiser)

    for caller in Api(), Api(person(is_organiser=True)):
        assert {caller.get(path + tail).status_code for tail in ("", "rounds/", "entries/", "results.csv")} == {404}
        assert caller.get("tournaments/").json()["results"] == []
    assert host.get(path).json()["status"] == "draft"

    host.post(f"{path}open/")
    assert Api().get(path).json()["status"] == "registration"


def test_a_player_withdraws_only_themselves():
    ana, ben = person("ana"), person("ben")
    path = f"tournaments/{scheduled(players=[ana, ben]).pk}/"

    assert Api(ben).delete(f"{path}entries/ana/").status_code == 403
    assert [Api(ana).delete(f"{path}entries/ana/").status_code for _ in range(2)] == [204, 204]
    assert [row["player"] for row in Api().get(f"{path}entries/?status=entered").json()["results"]] == ["ben"]
    assert [row["player"] for row in Api().get(f"{path}standings/").json()["results"]] == ["ben"]


@pytest.mark.slow
def test_every_act_is_in_the_api_and_in_the_log():
    tournament = scheduled(swiss(2, 3, round_limit=DAY), players=[person(n) for n in "abcde"], review_rounds=True)
    path, host = f"tournaments/{tournament.pk}/", Api(tournament.organiser)

    def act(name, **fields):
        reply = host.post(f"{path}{name}/", {"reason": f"Why {name}.", **fields})
        assert reply.status_code == 200, reply.json()
        return reply.json().get("act")

    done = [act("reseed", players=["e"]), act("keep-apart", players=["a", "b"], team="North")]
    tournament.invitations.create(email="old@example.org", sent_at=tournament.created_at)
    done += [act("correct-invitation", email="old@example.org", new_email="new@example.org")]
    done += [act("revoke-invitation", email="new@example.org")]
    winter = season()
    played(winter, [person(), person()])
    done += [act("invite-from-season", season=winter.pk, top=1), act("seed-from-season", season=winter.pk)]
    act("start")
    done += [act("swap", players=["a", "c"]), act("publish"), act("extend", seconds=60), act("remind")]
    done += [act("undo", act=done[-2]["id"]), act("pause"), act("resume"), act("announce", text="Tea at four.")]
    done += [act("adjust", player="a", points=-1), act("substitute", player="b", substitute="house:easy")]
    done += [act("invite-substitute", player=person().username), act("swiss-rounds", rounds=4)]
    done += [act("disqualify", player="c"), act("reinstate", player="c"), act("cancel")]

    assert len(done) == len(acts.urlpatterns)
    logged = {line["id"]: line for line in host.get(f"{path}log/").json()["results"]}
    for line in done:
        reason = f"Why {line['kind'].replace('_', '-')}."
        assert (logged[line["id"]]["by"], logged[line["id"]]["reason"]) == (tournament.organiser.username, reason)
    assert "remind" not in {line["kind"] for line in Api().get(f"{path}log/").json()["results"]}


def test_settings_change_freely_before_the_start_and_hardly_after():
    tournament = scheduled(players=2)
    path, host = f"tournaments/{tournament.pk}/", Api(tournament.organiser)

    def patch(**changes):
        return host.patch(path, changes, "application/json").json()

    assert patch(rated=False, reason="A trial.")["rated"] is False
    assert patch(colour="red")["code"] == "invalid"
    host.post(f"{path}start/")
    assert patch(rated=True)["code"] == "already_started"
    assert patch(name="Saturday cup")["name"] == "Saturday cup"


def test_standings_and_results_are_files_too():
    tournament = running(swiss(2, 2), players=[person(name) for name in ("Zoë", "ben", "สมชาย", "dee")])
    decide_all(tournament)

    def rows(name):
        reply = Api().get(f"tournaments/{tournament.pk}/{name}")
        assert reply["Content-Type"] == "text/csv; charset=utf-8"
        return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))

    assert next((row["rank"], row["player"], row["points"]) for row in rows("standings.csv")) == ("1", "Zoë", "2.0")
    as_json = Api().get(f"tournaments/{tournament.pk}/results/").json()["results"]
    assert len(as_json) == 8
    assert [(row["match"], row["player"], int(row["rank"])) for row in rows("results.csv")] == [
        (row["match"], row["player"], row["rank"]) for row in as_json
    ]


def test_a_roster_is_uploaded_previewed_and_entered():
    tournament, host = scheduled(), Api(staff())
    person("ana")

    def upload(contents, query=""):
        form = {"file": SimpleUploadedFile("club.csv", contents)}
        return host.post(f"tournaments/{tournament.pk}/roster/{query}", form, MULTIPART_CONTENT)

    preview = upload(b"Name;Email\nAna;\nBen;ben@example.org\n", "?dry_run=1").json()
    assert [(row["name"], row["email"]) for row in preview["players"]] == [("Ana", ""), ("Ben", "ben@example.org")]
    assert not tournament.entries.exists()
    assert upload(b"Name;Email\nAna;\n").json()["players"][0]["outcome"] == "entered"
    assert upload(b"").status_code == 422
    assert host.post(f"tournaments/{tournament.pk}/roster/", {}).status_code == 400
