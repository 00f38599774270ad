"""A club's season, from its first entries to its champion, as its chat hears it from a real worker."""

import subprocess
import time
from contextlib import ExitStack

import pytest
from django.db import connection
from django.test import override_settings
from django.utils import timezone

from notifications.chat import sending
from notifications.models import Chat, Delivery
from slowplay.server.celery_app import make_app
from tests.harness import databases
from tests.harness.events import decide_round, direct, open_matches, seated_at, swiss
from tests.harness.play import Api, person
from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.notifications.chat.server import chat_server
from tests.tournaments.in_person import nights
from tournaments.models import Tournament

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]

PLAN = {
    "name": "Friday cup",
    "game": "pets",
    "stages": [swiss(2, 1)],
    "starts_at": "2090-01-13T19:00:00Z",
    "repeat": "monthly_weekday",
    "repeat_until": "2090-03-31T00:00:00Z",
}


class Worker:
    """`slowplay worker` in a process of its own."""

    def __init__(self, site, queues):
        with (site.home / "output.log").open("a") as log:
            command = [*site.program, "worker", "--queues", queues]
            self.process = subprocess.Popen(command, env=site.environment, stdout=log, stderr=log)

    def kill(self):
        self.process.kill()
        self.process.wait()


def skip_the_waits(app):
    """Bring the timers forward, as time would, and send beat's hint. A message that is under way keeps its lease."""
    now = timezone.now()
    Delivery.objects.filter(channel="chat", problem="", send_at__gt=now).update(send_at=now)
    Chat.objects.filter(wake_at__gt=now).update(wake_at=now)
    app.send_task(sending.JOB, [time.time()], queue="chat")


def ask(user, path, method="post", **body):
    response = getattr(Api(user), method)(path, body, content_type="application/json")
    assert response.status_code < 300, response.text
    return response.json()


def test_the_chat_hears_each_step_of_three_monthly_events_once_through_a_crash(tmp_path, redis_server):
    organiser, ana, bo = person(is_organiser=True), person("ana"), person("bo")
    site = Site(tmp_path, DATABASE_URL=databases.url_of(connection.settings_dict["NAME"]), REDIS_URL=redis_server.url)
    with override_settings(REDIS_URL=redis_server.url):
        app = make_app()

    def hear(count):
        def is_done():
            skip_the_waits(app)
            return len(service.sentences()) >= count and not Delivery.objects.filter(channel="chat").exists()

        wait_until(is_done, f"{count} pieces of news")

    def start(edition):
        event = Tournament.objects.get(edition=edition)
        for player in ana, bo:
            ask(player, f"tournaments/{event.pk}/entries/")
        ask(organiser, f"tournaments/{event.pk}/start/")
        return event

    with ExitStack() as undo:
        undo.enter_context(app)
        service = undo.enter_context(chat_server())
        chat = service.connect("json", organiser=organiser)
        worker = Worker(site, "mail")  # as 1.0.0 named its queues
        undo.callback(worker.kill)

        season = ask(organiser, "seasons/", name="Spring")["id"]
        ask(organiser, "tournaments/", season=season, **PLAN)
        hear(1)
        january = start(1)
        hear(3)

        # The worker dies when the service has taken January's winner, and before it answers.
        service.before_answering = worker.kill
        decide_round(january, [ana, bo])
        wait_until(lambda: skip_the_waits(app) or worker.process.poll() is not None, "the crash")
        service.before_answering = lambda: None
        february = start(2)
        ask(organiser, f"tournaments/{february.next_edition().pk}/", "patch", mode="in_person")
        Delivery.objects.filter(channel="chat").update(send_at=timezone.now())  # its lease has run out
        undo.callback(Worker(site, "chat").kill)
        hear(6)

        decide_round(february, [bo, ana])
        hear(7)
        march = start(3)
        hear(8)
        [sheet] = open_matches(march)
        for player in ana, bo:
            nights.report(player, sheet, ranks=[1 if seated == ana else 2 for seated in seated_at(sheet)])
        direct(march)
        hear(9)
        assert ask(organiser, f"seasons/{season}/end/")["champions"] == ["ana"]
        hear(10)

    assert service.sentences() == [
        "Entries are open for “Friday cup #1” (Power Hungry Pets). It starts Fri 13 Jan, 19:00 UTC.",
        "“Friday cup #1”, round 1: the tables are drawn.",
        "Entries are open for “Friday cup #2” (Power Hungry Pets). It starts Fri 10 Feb, 19:00 UTC.",
        "“Friday cup #1” is over. The winner is ana.",
        "“Friday cup #2”, round 1: the tables are drawn.",
        "Entries are open for “Friday cup #3” (Power Hungry Pets, in person). It starts Fri 10 Mar, 19:00 UTC.",
        "“Friday cup #2” is over. The winner is bo.",
        "“Friday cup #3”, round 1: the tables are drawn.",
        "“Friday cup #3” is over. The winner is ana.",
        "The season “Spring” is over. The champion is ana.",
    ], site.output
    ids = [post.headers["webhook-id"] for post in service.posts]
    assert len(ids) == len(set(ids)) + 1  # the message of the crash came again, and the service knew it by its id
    assert set(chat.log.values_list("problem", flat=True)) == {""}
