"""One tournament, the people around it, its clock and its workers. Requests go through the API."""

from collections import Counter
from datetime import timedelta
from functools import cached_property

import msgspec
from django.core.handlers.wsgi import WSGIRequest
from django.utils import timezone

from accounts.models import User
from foundation.jobs.registry import JOBS
from games.models import Match, Pulse
from tests.harness.play import Api, bot, person, staff
from tests.tournaments.pages.reading import browser_of
from tournaments.models import Note

# House bots, mail, forecasts, regulars and the queue for games cost time, and decide nothing here.
QUEUES = ("referee", "chores", "rebuilds")
LEFT_OUT = ("tournaments.forecast", "tournaments.review_regulars", "matchmaking.run_queue")


class QuickApi(Api):
    """Goes through all the middleware, but skips the test client's cookies, signals and record of templates."""

    def request(self, **request):
        if self.handler._middleware_chain is None:
            self.handler.load_middleware()
        environ = self._base_environ(**request)
        reply = self.handler.get_response(WSGIRequest(environ))
        reply.json = lambda: msgspec.json.decode(reply.content)
        return reply


class Cast:
    """Made once and shared, since each event is rolled back."""

    def __init__(self):
        people = [person(name) for name in ("ann", "ben", "cat", "dan", "eve", "fay", "gus", "hal")]
        players = [*people, bot("annbot", owner=people[0]), person("organiser", is_organiser=True)]
        self.players = [player.username for player in players]
        self.users = {user.username: user for user in [*players, staff("admin")]}
        self.clients = {name: QuickApi(user) for name, user in self.users.items()}
        self.browsers = {name: browser_of(user) for name, user in self.users.items()}


class View:
    """What the API says at one moment. Each part is read when it is first needed, so read it before the next step."""

    def __init__(self, world):
        self.world = world

    @cached_property
    def tournament(self):
        return self.world.get("")

    @cached_property
    def entries(self):
        return {entry["player"]: entry for entry in self.world.get_list("entries/")}

    @cached_property
    def rounds(self):
        return self.world.get_list("rounds/")

    @cached_property
    def standings(self):
        return [] if self.is_coming else self.world.get_list("standings/")

    @cached_property
    def match_statuses(self):
        """Of every match that the tournament ever dealt, those of redrawn rounds included, in the order dealt."""
        matches = Match.objects.filter(fixture__round__tournament=self.world.id)
        in_order = matches.order_by("fixture__table", "fixture__number")
        return dict(in_order.values_list("pk", "status"))

    @property
    def status(self):
        return self.tournament["status"]

    @property
    def is_coming(self):
        return self.status in ("draft", "registration")

    @property
    def is_over(self):
        return self.status in ("finished", "cancelled")

    @property
    def draft(self):
        return next((one for one in self.rounds if one["status"] == "draft"), None)

    @property
    def started_rounds(self):
        return [one for one in self.rounds if one["status"] != "draft"]

    @property
    def latest_rounds(self):
        """The round that started last, or all the rounds of a league that is played at once."""
        latest = self.started_rounds[-1:]
        if latest and self.stage_of(latest[0])["at_once"]:
            return [one for one in self.started_rounds if one["stage"] == latest[0]["stage"]]
        return latest

    @property
    def open_matches(self):
        return [match for match, status in self.match_statuses.items() if status == "playing"]

    @property
    def running_duplicate(self):
        """The duplicate round that is being played, if one is."""
        running = (one for one in self.rounds if one["status"] == "running")
        return next((one for one in running if self.stage_of(one)["format"] == "duplicate"), None)

    @property
    def awaits_late_entrants(self):
        played = self.running_duplicate
        return played is not None and played["stage"] == 1 and self.tournament["late_entry"]

    def status_of(self, name):
        return self.entries[name]["status"] if name in self.entries else None

    def named(self, *statuses):
        return [name for name, entry in self.entries.items() if entry["status"] in statuses]

    def stage_of(self, played):
        return self.tournament["stages"][played["stage"] - 1]

    def contents(self):
        return self.tournament, self.entries, self.rounds, self.standings, self.match_statuses


def seated_in(played):
    return [name for table in played["tables"] for name in table["players"]]


def present_in(played):
    return seated_in(played) + played["byes"]


class World:
    def __init__(self, cast, random, clock):
        self.cast, self.random, self.clock = cast, random, clock
        self.id = None
        self.in_person = False
        self.view = View(self)
        self.story = []  # printed with a failure
        self.accepted = Counter()  # requests that were not refused, by route
        self.workers_are_late = False  # then a step's work waits for a later step
        self.is_settled = True  # the workers have nothing to do
        self.checked_rounds = set()
        self.formats_played = set()
        self.kept_later_tables = False  # a ruling was made, and the tables that it contradicts were kept
        self.substitutions = set()  # the names of those who left and of those who came
        self.banned = {}  # when each ban ends, or None, by name

    def get(self, path):
        reply = self.cast.clients["admin"].get(self._full(path))
        assert reply.status_code == 200, (path, reply.content)
        return reply.json() if "json" in reply["Content-Type"] else reply.content

    def get_list(self, path):
        page = self.get(path)
        results = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            results += page["results"]
        return results

    def _full(self, path):
        if path.startswith(("/", "http")):
            return path
        return f"tournaments/{self.id}/{path}"

    def manager(self):
        return self.random.choice(["admin", "organiser"])

    def send(self, who, path, body=None, *, method="post", **options):
        """Gives the reply's JSON, or None after a refusal, which must name its cause and change nothing."""
        before = self.view
        self.story.append(f"{who}: {method.upper()} {path} {body or ''}")
        options.setdefault("content_type", "application/json")
        request = getattr(self.cast.clients[who], method)
        reply = request(self._full(path), body or {}, headers={"Idempotency-Key": f"k{len(self.story)}"}, **options)
        self.story[-1] += f" -> {reply.status_code}"
        if reply.status_code >= 400:
            self._check_refusal(reply, before)
            return None
        if "dry_run" not in path:
            self.changed()
        return reply.json() if reply.content else {}

    def _check_refusal(self, reply, before):
        refusal = reply.json()
        self.story[-1] += f" {refusal['code']}"
        assert reply.status_code in (401, 403, 404, 409, 422), refusal
        assert len(refusal["detail"].split()) > 2, "a refusal must name its cause"
        if self.random.random() < 0.15:  # reading everything again is the costly part
            self.view = View(self)
            assert self.view.contents() == before.contents(), "a refused request changed something"

    def act(self, name, **body):
        """Gives None if it was refused, and otherwise the reply, whose `act` is null if nothing needed changing."""
        reply = self.send(self.manager(), f"{name}/", {**body, "reason": "Because."})
        if reply is not None:
            self.accepted[name] += 1
        return reply

    def changed(self):
        self.view, self.is_settled = View(self), False
        if not self.workers_are_late:
            self.settle()

    def settle(self):
        """Let the workers do what is due. However far the clock has moved, it is no outage."""
        if self.is_settled:
            return
        jobs = [job for queue in QUEUES for job in JOBS.values() if job.queue == queue and job.name not in LEFT_OUT]
        for _ in range(100):
            more = [job.work(timezone.now()) for job in jobs]
            if not any(more) and not Note.objects.exists():  # par leaves a note after the director's turn
                break
        else:
            raise AssertionError("the workers never became idle")
        Pulse.objects.all().delete()
        self.view, self.is_settled = View(self), True
        self._check_bans_lift()

    def _check_bans_lift(self):
        if self.banned:
            self.banned = {name: end for name, end in self.banned.items() if end is None or end > timezone.now()}
            shut_out = User.objects.filter(is_active=False, closed_at=None, kind="person")
            assert {user.username for user in shut_out} == set(self.banned), "a ban did not end on time"

    def wait(self, seconds):
        self.story.append(f"{seconds} seconds pass")
        self.clock.shift(timedelta(seconds=seconds))
        self.changed()
