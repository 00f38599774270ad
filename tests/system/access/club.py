"""One club with something at every address, built once for a module, and a way to call it that leaves no trace."""

from collections.abc import Mapping
from contextlib import contextmanager
from html.parser import HTMLParser
from typing import NamedTuple
from unittest import mock

import time_machine
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts import guests
from accounts.auth.tokens import issue_token
from accounts.models import Admission
from conduct import cases
from foundation.http import rate_limits
from foundation.models import SiteIdentity
from games.catalogue import OFFERINGS
from games.models import Match
from games.play import moves
from games.setup import friendlies
from games.setup.start import Terms
from notifications.delivery.recipients import Reader
from notifications.mail import unsubscribing
from notifications.models import Announcement, Chat
from ratings.import_export import imports
from ratings.models import Player, Result
from tests.harness import chance, events, play
from tests.harness.slow_work import transaction_of_the_test
from tests.tournaments.in_person import nights
from tournaments.actions import calendars
from tournaments.director import par

MARKUP = "<i id=x>\"'"
CHAT = "https://hooks.slack.com/services/T0/B0/NobodyMaySeeThis"
CSRF_TOKEN = "c" * 32
ROLES = ("visitor", "player", "rival", "bot", "outsider", "organiser", "clerk", "staff")


class Reply(NamedTuple):
    """Light enough to keep by the thousand."""

    status_code: int
    headers: Mapping
    words: str

    def get(self, header):
        return self.headers.get(header, "")


@contextmanager
def undone():
    with transaction_of_the_test():
        yield
        transaction.set_rollback(True)


@contextmanager
def a_club(django_db_blocker):
    """Time stands still in it, and the deals are the same in every run."""
    chance.seed_chance("club")
    with (
        django_db_blocker.unblock(),
        undone(),
        time_machine.travel(timezone.now(), tick=False),
        mock.patch("django.test.client.store_rendered_templates", _keep_no_context),
    ):
        yield Club()


class Club:
    """The organiser runs these events, the outsider another. The clerk is only `is_staff`. The bot is the rival's.

    `live` holds a match of each game, each a tournament's only table: the player, the rival, the bot and the organiser.
    """

    def __init__(self):
        self.users = users = {"visitor": None, "staff": play.staff("boss"), "clerk": play.person(is_staff=True)}
        users |= {role: play.person(role) for role in ("player", "rival")}
        users |= {role: play.person(f"the-{role}", is_organiser=True) for role in ("organiser", "outsider")}
        users["bot"] = play.bot("robo", owner=users["rival"])
        self.tokens = {role: issue_token(user, MARKUP) for role, user in users.items() if user}
        self.sessions = {role: _session_of(user) for role, user in users.items() if user and role != "bot"}
        for role in self.sessions:
            EmailAddress.objects.create(user=users[role], email=f"{role}@example.org", verified=True, primary=True)
        self.client, self.places = Client(enforce_csrf_checks=True, raise_request_exception=False), {}
        self._hold_events()
        self._hold_a_duplicate()
        self._keep_records()
        self._hold_a_night()
        self.live = {game: self._table_in_play(game) for game in OFFERINGS}
        self.places["own_match"] = self.live[self.places["game"]][1].pk
        self._complain()

    def call(self, role, method, path, body=None, *, csrf=True, **extra):
        """Pages are called with the role's session and the API with its token. A bot has only a token."""
        cache.clear()
        rate_limits.BUCKETS.refill_all()
        self.client.cookies.clear()
        headers, is_api = {"X-CSRFToken": CSRF_TOKEN} if csrf else {}, path.startswith("/api/")
        self.client.cookies[settings.CSRF_COOKIE_NAME] = CSRF_TOKEN
        if role in self.sessions and not is_api:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = self.sessions[role]
        elif role in self.tokens:
            headers["Authorization"] = f"Bearer {self.tokens[role]}"
        if is_api and method != "GET":
            extra["content_type"] = "application/json"
        response = getattr(self.client, method.lower())(path, body or {}, headers=headers, **extra)
        return Reply(response.status_code, response.headers, response.getvalue().decode())

    def _event(self, *roles, start=events.running, **more):
        players = [self.users[role] for role in roles]
        chosen = {"name": f"Cup {MARKUP}", "description": MARKUP, "organiser": self.users["organiser"]} | more
        return start(events.swiss(max(len(players), 2), 1), players=players, **chosen)

    def _hold_events(self):
        season = events.season(self.users["organiser"], name=f"Year {MARKUP}", description=MARKUP)
        played = self._event("player", "rival", season=season.pk)
        [finished] = events.open_matches(played)
        play.play_out([self.users["player"], self.users["rival"]])
        events.direct(played)
        event = self._event("player", "rival", "bot")
        knockout = events.running(events.knockout(), players=[self.users["player"], self.users["rival"]])
        self._event(start=events.scheduled, organiser=self.users["outsider"])
        coming = self._event("player", "bot", start=events.scheduled, repeat="weekly")
        lineup = [self.users["rival"], self.users["player"]]
        self.places |= {
            "game": event.game,
            "event": event.pk,
            "season": season.pk,
            "knockout": knockout.pk,
            "match": events.open_matches(event)[0].pk,
            "table": event.rounds.get().tables.get().pk,
            "entry": event.entries.first().pk,
            "finished": finished.pk,
            "coming": coming.pk,
            "series": coming.recurrence_id,
            "draft": self._event(start=events.scheduled, draft=True).pk,
            "waiting": friendlies.open_table(lineup[0], Terms(event.game), lineup, timezone.now()).pk,
        }

    def _hold_a_duplicate(self):
        """The player has finished the first of two deals. The rival and the organiser have played neither."""
        players = [self.users[role] for role in ("player", "rival", "organiser")]
        event = events.running(events.duplicate(), players=players, organiser=self.users["organiser"])
        first, second = events.deals_of(event, players[0])
        play.finish(players[0], first)
        par.work(timezone.now())
        events.direct(event)
        self.places |= {"duplicate": event.pk, "played_deal": first.pk, "open_deal": second.pk}

    def _keep_records(self):
        player, game = self.users["player"], self.places["game"]
        calendars.renew(player, timezone.now())
        Announcement.objects.create(text=MARKUP, made_at=timezone.now(), is_queued=True)
        unconfirmed = EmailAddress.objects.create(user=player, email="new@example.org")
        results = f"match,played_at,player,rank\n1,2024-03-01,{MARKUP[:8]},1\n1,2024-03-01,Bo,2\n"
        self.places |= {
            "calendar": calendars.key_of(player),
            "confirmation": EmailConfirmationHMAC(unconfirmed).key,
            "unsubscribe": unsubscribing.token_for(Reader(player.pk, "", "", None)),
            "token": self.users["bot"].tokens.get().pk,
            "user": player.pk,
            "chat": Chat.objects.create(name=MARKUP, service="slack", address=CHAT, created_at=timezone.now()).pk,
            "match_type": ContentType.objects.get_for_model(Match).pk,
            "admission": Admission.objects.get_or_create(pk=1)[0].pk,
            "identity": SiteIdentity.objects.create(name=f"Club {MARKUP}", welcome=MARKUP).pk,
            "import": imports.upload(game, MARKUP, results.encode()).pk,
            "upload": imports.upload(game, MARKUP, results.encode(), self.users["organiser"]).pk,
            "result": Result.objects.first().pk,
            "name": Player.objects.create(name=MARKUP, key=MARKUP).pk,
        }

    def _hold_a_night(self):
        organiser, members = self.users["organiser"], [self.users["player"], self.users["rival"]]
        night = nights.night(players=members, guests=["Bà Lan"], organiser=organiser, name=f"Night {MARKUP}")
        guest = guests.find(organiser, "Bà Lan")
        self.places |= {
            "night": night.pk,
            "sheet": events.open_matches(night)[0].pk,
            "guest": guest.pk,
            "claim": guests.claim_code_of(guest),
        }

    def _complain(self):
        """The evidence has every match of the player's: finished, live and sealed."""
        player = self.users["player"]
        case = cases.complain_of_player(self.users["rival"], player, MARKUP, timezone.now())
        case.matches.set(Match.objects.filter(seats__player=player, started_at__isnull=False))
        self.places["case"] = case.pk

    def _table_in_play(self, game):
        """Where all choose at once, the player has chosen."""
        event = self._event("player", "rival", "bot", "organiser", game=game)
        [match] = events.open_matches(event)
        if len(play.seen_by(None, match).to_move) > 1:
            play.move(self.users["player"], match, play.seen_by(self.users["player"], match).legal[-1])
        return event, match

    def store_moves(self):
        """One in each live match, which the referee has yet to apply."""
        for _event, match in self.live.values():
            seated = sorted(events.seated_at(match), key=lambda user: user != self.users["bot"])
            mover, state = next((user, state) for user in seated if (state := play.seen_by(user, match)).legal)
            moves.submit_move(mover.pk, match.pk, state.turn, state.legal[0], timezone.now())


def _keep_no_context(*_, **__):
    """The test client would copy the context of every template."""


def _session_of(user):
    client = Client()
    client.force_login(user)
    return client.session.session_key


def is_html(response):
    return response.get("Content-Type").startswith("text/html") and bool(response.words)


def tags_in(html):
    """Each opening tag, with its attributes."""
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return tags
