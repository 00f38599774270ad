#!/usr/bin/env python3
"""A Slowplay bot. Write your strategy in `choose`; the rest of this file talks to the site.

    export SLOWPLAY_URL=https://play.example.org SLOWPLAY_TOKEN=slp_...
    python3 starter_bot.py --practice GAME --exit-when-done
    python3 starter_bot.py --queue GAME
    python3 starter_bot.py --enter TOURNAMENT_ID

It needs Python 3.9 or later and nothing else. It keeps nothing on disk, so stop and restart it whenever you like.
"""

from __future__ import annotations

import argparse
import http.client
import json
import logging
import os
import random
import signal
import ssl
import sys
import time
import uuid
from collections.abc import Iterator
from typing import Any, Union
from urllib.parse import quote, urlencode, urlsplit

Json = dict[str, Any]


def choose(match: Json) -> Json:
    """Return one of `match["legal"]`.

    match["game"]    which game this is
    match["seat"]    your seat, counted from 0
    match["view"]    all that you may know now: your hand, the scores, ...
    match["events"]  what you have witnessed in this round (with --all-events, in this match), oldest first
    match["legal"]   every action open to you
    """
    action: Json = random.choice(match["legal"])
    return action


# You need not change anything below this line.

log = logging.getLogger("bot")

SEND_AFTER = 0.5  # seconds of thinking, after which the moves chosen so far are sent
LOOK_AROUND_EVERY = 2  # seconds between looks at invitations, practice matches and tournaments
JOIN_QUEUE_EVERY = 60  # seconds; it changes nothing, unless the site has dropped the bot for missing turns
LONGEST_PAUSE = 5  # seconds between tries while the site is away


class Refused(Exception):
    """The site said no. `code` is stable, and the message names the cause."""

    def __init__(self, status: int, error: Json, retry_after: float) -> None:
        super().__init__(f"{error.get('detail', 'This is not a Slowplay API.')} ({status} {error.get('code', '')})")
        self.status, self.code, self.retry_after = status, error.get("code"), retry_after


class NoAnswer(Exception):
    """The request may or may not have been carried out."""


class Site:
    def __init__(self, url: str, token: str) -> None:
        address = urlsplit(url)
        connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self.url = f"{address.scheme}://{address.netloc}"
        self._connection = connect(address.netloc, timeout=75)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._warnings: set[str] = set()

    def call(self, path: str, body: Json | None = None) -> Json:
        """GET, or POST if there is a body, until the site answers. Only for requests that are harmless to repeat."""
        pause = 0.1
        while True:
            try:
                return self.call_once(path, body)
            except NoAnswer as problem:
                if pause > 0.1:  # the first time, it may only have closed an idle connection
                    log.warning("No answer from %s (%s). Trying again.", self.url, problem)
                time.sleep(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, LONGEST_PAUSE)
            except Refused as refusal:
                if refusal.status not in (429, 503):
                    raise
                log.warning("%s Waiting %g s.", refusal, refusal.retry_after)
                time.sleep(refusal.retry_after)

    def call_once(self, path: str, body: Json | None = None, key: str | None = None, method: str = "") -> Json:
        content = None if body is None else json.dumps(body).encode()
        method = method or ("GET" if body is None else "POST")
        headers = {**self._headers, "Idempotency-Key": key} if key else self._headers
        try:
            self._connection.request(method, f"/api/v1/{path}", content, headers)
            response = self._connection.getresponse()
            text = response.read()
        except ssl.SSLCertVerificationError as error:
            sys.exit(f"The certificate of {self.url} cannot be trusted: {error.verify_message}.")
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            raise NoAnswer(error) from None
        self._warn_of_ignored(response)
        if response.status == 204:
            return {}
        retry_after = response.getheader("Retry-After", "")
        if response.status >= 500 and not retry_after:
            raise NoAnswer(f"status {response.status}")
        try:
            reply: Json = json.loads(text)
        except ValueError:
            reply = {}
        if response.status >= 300 or not reply:
            raise Refused(response.status, reply, int(retry_after) if retry_after.isdecimal() else LONGEST_PAUSE)
        return reply

    def hang_up(self) -> None:
        """Drop a request that was interrupted. The next one connects again."""
        self._connection.close()

    def _warn_of_ignored(self, response: http.client.HTTPResponse) -> None:
        """The site accepts names that it does not know, so a misspelt one would otherwise be lost in silence."""
        for header in ("Ignored-Fields", "Ignored-Parameters"):
            names = response.getheader(header)
            if names and names not in self._warnings:
                self._warnings.add(names)
                log.warning("The site ignored what it does not know. %s: %s", header, names)

    def each(self, path: str, **filters: str) -> Iterator[Json]:
        """Everything in a list, page after page."""
        query: str | None = urlencode(filters)
        while query is not None:
            page = self.call(f"{path}?{query}")
            yield from page["results"]
            query = page["next"] and urlsplit(page["next"]).query


class Player:
    """Answers the inbox. Where `choose` fails, it says why and plays at random, so that the seat is not lost."""

    def __init__(self, site: Site, stop_on_error: bool, all_events: bool) -> None:
        self.site, self.stop_on_error = site, stop_on_error
        self.events = "all_events" if all_events else "events"
        self.inbox: list[Json] = []

    def play(self, wait: float) -> None:
        """Choose moves for the turns in hand. One request then sends them, and waits for the next turns."""
        batch = []
        began = time.monotonic()
        for match in self.inbox:
            batch.append((match, self._action(match)))
            if time.monotonic() - began > SEND_AFTER:
                break  # the rest will be in the next inbox
        self._send(batch, wait)

    def _action(self, match: Json) -> Any:
        try:
            # Copies: `choose` may change what it is given, and may return what JSON cannot carry.
            return json.loads(json.dumps(choose(json.loads(json.dumps(match))), allow_nan=False))
        except Exception:
            log.exception("choose() failed in match %s, turn %d.", match["id"], match["turn"])
            return self._fall_back(match)

    def _send(self, batch: list[tuple[Json, Any]], wait: float) -> None:
        path = f"turns/?{self.events}=1&wait={wait}"
        moves = [{"match": match["id"], "turn": match["turn"], "action": action} for match, action in batch]
        try:
            reply = self.site.call(path, {"moves": moves})
        except Refused as refusal:
            if not moves or refusal.status not in (400, 413):
                raise
            reply = {"moves": [{"status": refusal.status, "detail": str(refusal)}] * len(batch), "results": []}
        instead = []
        for index, outcome in enumerate(reply["moves"]):
            if outcome["status"] >= 400:
                match, action = batch[index]
                log.error("Match %s refused %.200s: %s", match["id"], json.dumps(action), outcome["detail"])
                if outcome["status"] != 409:  # 409: the turn has passed
                    instead.append({**moves[index], "action": self._fall_back(match)})
        if instead:
            reply = self.site.call(path, {"moves": instead})
        self.inbox = reply["results"]

    def _fall_back(self, match: Json) -> Any:
        log.error("The legal actions were: %s", json.dumps(match["legal"]))
        log.error("To see it again, call choose(json.loads(%r))", json.dumps(match))
        if self.stop_on_error:
            sys.exit(1)
        log.error("Playing at random instead. Use --stop-on-error to stop here.")
        return random.choice(match["legal"])


class Practice:
    """Keeps some practice matches open until as many as were asked for have been played."""

    def __init__(self, site: Site, me: str, flags: argparse.Namespace) -> None:
        self.site, self.me, self.flags = site, me, flags
        self.to_start = flags.matches if flags.practice else 0
        self.open: set[str] = set()
        self.run = uuid.uuid4().hex
        self.not_before = 0.0
        self.played = self.won = 0

    def is_done(self) -> bool:
        return not self.to_start and not self.open

    def tend(self) -> None:
        if self.open:
            playing = {match["id"] for match in self.site.each("matches/", player=self.me, status="playing")}
            for match_id in self.open - playing:
                self._report(self.site.call(f"matches/{match_id}/"))
        while self.to_start and len(self.open) < self.flags.at_once and time.monotonic() >= self.not_before:
            if started := self._start():
                log.info("Started %s/matches/%s/", self.site.url, started)
                self.open.add(started)
                self.to_start -= 1

    def _start(self) -> str | None:
        seats = list(self.flags.against)
        seats.insert(self.to_start % (len(seats) + 1), self.me)  # a different seat each time
        wanted = {"game": self.flags.practice, "seats": seats, "options": self.flags.options}
        try:
            return str(self.site.call_once("matches/", wanted, key=f"{self.run}-{self.to_start}")["id"])
        except NoAnswer:  # the next try has the same key, so it cannot start a second match
            self.not_before = time.monotonic() + 1
            return None
        except Refused as refusal:
            if refusal.status not in (429, 503):
                raise
            log.warning("%s Playing on meanwhile.", refusal)
            self.not_before = time.monotonic() + refusal.retry_after
            return None

    def _report(self, match: Json) -> None:
        if match["status"] in ("waiting", "playing"):
            return
        self.open.remove(match["id"])
        if not match["result"]:
            log.info("Match %s was called off.", match["id"])
            return
        place = match["result"]["ranks"][match["seat"]]
        self.played, self.won = self.played + 1, self.won + (place == 1)
        log.info("Match %s: place %d. Won %d of %d so far.", match["id"], place, self.won, self.played)


class Entry:
    """A place in a tournament: enters, checks in when that opens, and reports the final place."""

    def __init__(self, site: Site, me: str, tournament: str) -> None:
        self.site, self.me = site, me
        self.path = f"tournaments/{quote(tournament.rstrip('/').rpartition('/')[2])}/"
        self.must_check_in, self.over = True, False
        entry = site.call(f"{self.path}entries/", {})  # harmless after a restart
        log.info("%s: %s.", site.call(self.path)["name"], entry["status"])

    def is_done(self) -> bool:
        return self.over

    def tend(self) -> None:
        if self.over:
            return
        event = self.site.call(self.path)
        if event["status"] in ("finished", "cancelled"):
            self.over = True
            standings = self.site.each(f"{self.path}standings/") if event["status"] == "finished" else ()
            place = next((f": place {row['rank']}" for row in standings if row["player"] == self.me), "")
            log.info("%s is %s%s.", event["name"], event["status"], place)
        elif event["status"] == "registration" and self.must_check_in:
            self._check_in(event)

    def _check_in(self, event: Json) -> None:
        try:
            self.site.call(f"{self.path}check-in/", {})
        except Refused as refusal:
            if refusal.code == "check_in_not_open":
                return
            if refusal.code != "no_check_in":
                log.warning("Could not check in to %s: %s", event["name"], refusal)
        else:
            log.info("Checked in to %s.", event["name"])
        self.must_check_in = False


class Ladder:
    """A place in the queue, which finds rated matches, and another whenever one ends."""

    def __init__(self, site: Site, flags: argparse.Namespace) -> None:
        self.site, self.game = site, flags.queue
        self.path = f"queue/{quote(flags.queue)}/"
        self.wish = {
            "seats": flags.seats,
            "clock": {"per_turn": flags.per_turn},
            "options": flags.options,
            "tables": flags.tables,
            "keep": True,
            "bots_after": flags.bots_after,
        }
        self.has_joined = False
        self.not_before = 0.0

    def is_done(self) -> bool:
        return False

    def tend(self) -> None:
        if time.monotonic() < self.not_before:
            return
        try:
            self.site.call_once(self.path, self.wish, method="PUT")
        except NoAnswer:
            return
        except Refused as refusal:
            if refusal.status not in (429, 503):
                raise
            log.warning("%s Playing on meanwhile.", refusal)
            self.not_before = time.monotonic() + refusal.retry_after
            return
        if not self.has_joined:
            log.info("Joined the queue of %s. It plays whenever enough others want the same table.", self.game)
        self.has_joined, self.not_before = True, time.monotonic() + JOIN_QUEUE_EVERY

    def leave(self) -> None:
        self.site.hang_up()
        try:
            self.site.call_once(self.path, method="DELETE")
            log.info("Left the queue of %s.", self.game)
        except (NoAnswer, Refused) as problem:
            log.warning("Could not leave the queue of %s: %s", self.game, problem)


Plan = Union[Practice, Entry, Ladder]  # noqa: UP007 - Python 3.9 has no `|` for types


def answer_invitations(site: Site, me: str, answer: str) -> None:
    for match in list(site.each("matches/", player=me, status="waiting")):
        if not match["seats"][match["seat"]]["accepted"]:
            try:
                site.call(f"matches/{match['id']}/{answer}/", {})
                log.info("Invited to match %s: %s.", match["id"], answer)
            except Refused as refusal:
                log.warning("Could not %s match %s: %s", answer, match["id"], refusal)


def run(flags: argparse.Namespace) -> None:
    site = Site(flags.url, flags.token)
    me = site.call("me/")["name"]
    log.info("Playing as %s on %s", me, site.url)
    plans: list[Plan] = [Practice(site, me, flags), *(Entry(site, me, one) for one in flags.enter)]
    if not flags.queue:
        follow(plans, site, me, flags)
        return
    ladder = Ladder(site, flags)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as for Ctrl-C, so that it leaves the queue
    try:
        follow([*plans, ladder], site, me, flags)
    finally:
        if ladder.has_joined:
            ladder.leave()


def follow(plans: list[Plan], site: Site, me: str, flags: argparse.Namespace) -> None:
    player = Player(site, flags.stop_on_error, flags.all_events)
    look_at = 0.0
    while True:
        if time.monotonic() >= look_at:
            if flags.invitations != "ignore":
                answer_invitations(site, me, flags.invitations)
            for plan in plans:
                plan.tend()
            look_at = time.monotonic() + LOOK_AROUND_EVERY
        done = all(plan.is_done() for plan in plans)
        if done and flags.exit_when_done and (flags.practice or flags.enter or not _is_playing(site, me)):
            return
        only_turns = done and flags.invitations == "ignore" and not flags.exit_when_done
        player.play(wait=50 if only_turns else LOOK_AROUND_EVERY)


def _is_playing(site: Site, me: str) -> bool:
    return any(site.each("matches/", player=me, status="playing"))


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--url", default=os.environ.get("SLOWPLAY_URL", "http://127.0.0.1:8000"), help="or set SLOWPLAY_URL")
    add("--token", default=os.environ.get("SLOWPLAY_TOKEN", ""), help="or, more safely, set SLOWPLAY_TOKEN")
    add("--practice", metavar="GAME", help="start unrated matches of this game")
    add("--against", nargs="+", default=["house:normal"], metavar="NAME", help="the other seats (house:normal)")
    add("--matches", type=int, default=1, metavar="N", help="how many practice matches (1)")
    add("--at-once", type=int, default=50, metavar="N", help="how many of them at a time (50)")
    add("--options", type=json.loads, default={}, metavar="JSON", help="the game's options, for --practice and --queue")
    add("--queue", metavar="GAME", help="join the ladder: rated matches of this game, one after another")
    add("--seats", type=int, default=2, metavar="N", help="the size of its tables (2)")
    add("--per-turn", type=int, default=60, metavar="SECONDS", help="their clock (60)")
    add("--tables", type=int, default=1, metavar="N", help="how many of them to keep going (1)")
    add("--bots-after", type=int, metavar="SECONDS", help="the wait after which house bots fill in (never)")
    add("--enter", action="append", default=[], metavar="ID", help="enter this tournament and check in; repeatable")
    add("--invitations", choices=["accept", "decline", "ignore"], default="ignore", help="to matches (ignore)")
    add("--exit-when-done", action="store_true", help="after --practice and --enter, or else when no match is in play")
    add("--all-events", action="store_true", help="give choose() the events of earlier rounds too")
    add("--stop-on-error", action="store_true", help="stop when choose() fails, instead of playing at random")
    flags = parser.parse_args()
    flags.token = flags.token.strip()
    if not (flags.token and flags.token.isascii() and flags.token.isprintable()):
        parser.error("set SLOWPLAY_TOKEN to a token from the site's page “My bots”")
    if not flags.url.startswith(("http://", "https://")):
        parser.error(f"the site's address must begin with https:// or http://, unlike {flags.url!r}")
    if min(flags.matches, flags.at_once) < 1:
        parser.error("--matches and --at-once must be at least 1")
    if flags.queue and flags.exit_when_done:
        parser.error("--queue is never done, so it cannot go with --exit-when-done; stop it with Ctrl-C")
    return flags


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    try:
        run(read_flags())
    except (Refused, http.client.InvalidURL) as refusal:
        sys.exit(str(refusal))
    except KeyboardInterrupt:
        log.info("Stopped. Its clocks keep running.")


if __name__ == "__main__":
    main()
