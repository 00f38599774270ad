import asyncio
import json
import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.players import house_bots
from foundation.http import json_api
from foundation.http.downloads import Download
from games import records
from games.models import Deal
from games.queries import bulk_records
from games.setup import deals
from games.setup.start import Terms, start_matches
from slowplay.server.gateway import Gateway
from slowplay.server.waiting import WaitingRoom
from tests.harness.events import decide_round, open_matches, running, scheduled, swiss
from tests.harness.play import Api, move, person, play_out, seen_by, settle, start

db = pytest.mark.django_db


def listed(path, viewer=None):
    return [found["id"] for found in Api(viewer).get(path).json()["results"]]


def downloaded(client, path):
    return [json.loads(line) for line in client.get(path).getvalue().splitlines()]


@pytest.mark.slow
@db
@pytest.mark.both_databases
def test_a_tournaments_records_are_those_of_its_matches_that_are_over(client, monkeypatch):
    monkeypatch.setattr(bulk_records, "PART", 1)
    event, other = running(swiss(2, 2)), running(swiss(2, 1))
    page, file = event.get_absolute_url(), f"/tournaments/{event.pk}/records.jsonl"
    first_round = {match.pk for match in open_matches(event)}
    assert file not in client.get(page).text
    decide_round(event)
    decide_round(other)

    in_list = Api().get(f"records/?tournament={event.pk}").json()["results"]

    assert {record["id"] for record in in_list} == first_round
    assert in_list == [Api().get(f"matches/{record['id']}/record/").json() for record in in_list]
    assert all(record["rulings"] for record in in_list)
    assert sorted(downloaded(client, file), key=str) == sorted(in_list, key=str)
    assert file in client.get(page).text
    assert set(listed(f"matches/?tournament={event.pk}")) == first_round | {match.pk for match in open_matches(event)}
    assert listed(f"records/?tournament={event.pk}&game=kaeng") == []


@pytest.mark.slow
@db
def test_a_players_records_verify_and_leave_out_a_deal_until_it_is_published(client):
    ana, deal = person("Ana"), Deal.objects.create()
    table = [ana, *house_bots("easy", 1)]
    friendly = start("kaeng", table, options={"deals": 1})
    [shared] = start_matches(Terms("kaeng", {"deals": 1}), [table], timezone.now(), deal_ids=[deal.pk])
    play_out([ana])
    start("pets", table)
    client.force_login(ana)

    def found():
        in_file = downloaded(client, "/players/ana/records.jsonl")
        assert all(records.verify(record) for record in in_file)
        assert listed("records/?player=ANA", ana) == listed("records/") == [record["id"] for record in in_file][::-1]
        return [record["id"] for record in in_file]

    assert found() == [friendly.pk]
    deals.publish([deal.pk])
    assert found() == [friendly.pk, shared.pk]
    assert "/players/Ana/records.jsonl" in client.get("/players/ana/").text


@db
def test_a_private_tournament_is_like_an_unknown_one_to_those_outside_it(client):
    event = running(swiss(2, 1))
    decide_round(event)
    type(event).objects.filter(pk=event.pk).update(private=True)

    for route in ("records", "matches"):
        assert len(listed(f"{route}/?tournament={event.pk}", event.organiser)) == 2
        assert listed(f"{route}/?tournament={event.pk}") == listed(f"{route}/?tournament=unknown") == []
    assert client.get(f"/tournaments/{event.pk}/records.jsonl").status_code == 404


@db
def test_a_page_of_records_takes_the_same_queries_however_long_and_leads_to_the_next(monkeypatch):
    decide_round(running(swiss(2, 1), players=8))

    def page_of(size):
        monkeypatch.setattr(json_api, "PAGE_SIZE", size)
        with CaptureQueriesContext(connection) as queries:
            return Api().get("records/").json(), len(queries)

    (_, for_one), (three, for_three) = page_of(1), page_of(3)

    assert for_one == for_three
    assert len({record["id"] for record in three["results"]} | set(listed(three["next"]))) == 4


@db
def test_downloads_are_limited(client, settings):
    settings.LIMITS = settings.LIMITS | {"downloads": 2}
    file = f"/tournaments/{scheduled(swiss()).pk}/records.jsonl"

    assert [client.get(file).status_code for _ in range(3)] == [200, 200, 429]


@db
@pytest.mark.both_databases
def test_the_inbox_can_give_every_event_that_the_seat_has_witnessed():
    ana = person()
    match = start("kaeng", [ana, *house_bots("easy", 1)], options={"deals": 3})
    while seen_by(ana, match).view["round"] < 2 or not seen_by(ana, match).legal:
        move(ana, match, seen_by(ana, match).legal[-1])
        settle()

    [whole], [of_round] = (Api(ana).get(f"turns/?{asked}=1").json()["results"] for asked in ("all_events", "events"))

    assert whole["events"] == Api(ana).get(f"matches/{match.pk}/events/").json()["results"]
    assert whole["events"][-len(of_round["events"]) :] == of_round["events"] != whole["events"]
    assert {event["seat"] for event in whole["events"] if event["type"] == "dealt"} == {0}


def test_the_gateway_makes_one_part_at_a_time_and_stops_when_the_reader_hangs_up(monkeypatch):
    monkeypatch.setattr("foundation.db.sql.drop_dead_connection", lambda: None)
    monkeypatch.setattr(Download, "close", lambda self: None)
    making, made = threading.Lock(), []

    def parts():
        for number in range(20):
            assert making.acquire(blocking=False)
            threading.Event().wait(0.001)
            made.append(number)
            making.release()
            yield b"%d," % number

    def django(environ, start_response):
        start_response("200 OK", [])
        return Download(parts(), "numbers.txt", "text/plain")

    async def read(gateway, leave_after):
        sent, incoming = [], asyncio.Queue()
        incoming.put_nowait({"type": "http.request"})

        async def send(message):
            sent.append(message.get("body", b""))
            if len(sent) == leave_after:
                incoming.put_nowait({"type": "http.disconnect"})

        scope = {"method": "GET", "path": "/", "query_string": b"", "scheme": "http", "headers": []}
        await gateway(scope, incoming.get, send)
        return b"".join(sent)

    async def three_readers():
        gateway = Gateway(WaitingRoom())
        gateway._django = django
        return await asyncio.gather(read(gateway, None), read(gateway, None), read(gateway, 3))

    first, second, _ = asyncio.run(three_readers())

    assert first == second == b"".join(b"%d," % number for number in range(20))
    assert len(made) < 45
