"""Plays one of an arena's matches."""

import json
import random
from collections.abc import Collection
from time import process_time
from typing import Any

import msgspec
from msgspec import Struct

from games import records
from games.arena.contests import Contest
from games.arena.players import CannotLoad, Misplay, house_bot, own_bot
from games.arena.shown import Heading, Witnesses
from games.catalogue import offering_of, rules_of
from games.rules.chance import SeededChance, commitment_to
from games.rules.contract import Action, Result, Seat, find_action, ranks_of
from games.rules.position import Position


class Failure(Struct, frozen=True):
    """Why a bot forfeited a match of a league."""

    entrant: int
    problem: str
    match: dict[str, Any] | None = None  # what it was given
    timed_out: bool = False
    fatal: bool = False  # it cannot play any match


class Bout(Struct, frozen=True):
    """A finished match. All runs by seat."""

    number: int
    entrants: list[int]
    result: Result  # with those who forfeited placed last
    thinking: list[list[float]]  # processor seconds for each move
    forfeited: list[bool]
    failures: list[Failure]
    record: bytes  # as JSON; empty unless it was asked for


class BotFailed(Exception):
    def __init__(self, bot: str, problem: str, match: dict[str, Any]) -> None:
        super().__init__(bot, problem, match)
        self.bot, self.problem, self.match = bot, problem, match


def play(contest: Contest, number: int, withdrawn: Collection[int] = (), *, recorded: bool = False) -> Bout:
    """In a league, a bot that fails or was withdrawn forfeits, and the stand-in plays on. Otherwise it raises."""
    match = _MatchInPlay(contest, number)
    for seat, entrant in enumerate(match.entrants):
        if entrant in withdrawn:
            match.forfeit(seat, "removed")
    while (result := match.table.result) is None:
        match.take_turn(match.table.to_move[0])
    forfeited = [seat in match.forfeits for seat in range(contest.table_size)]
    merits = [(0, 0) if gone else (1, -rank) for gone, rank in zip(forfeited, result.ranks, strict=True)]
    placed = Result(ranks_of(merits), result.scores, result.tiebreaks)
    record = match.record() if recorded else b""
    return Bout(number, match.entrants, placed, match.thinking, forfeited, match.failures, record)


class _MatchInPlay:
    def __init__(self, contest: Contest, number: int) -> None:
        self.contest, self.seed = contest, contest.seed_of(number)
        self.entrants, self.names = contest.entrants_of(number), contest.names_of(number)
        rules, seats = rules_of(contest.game), contest.table_size
        options = rules.settle(seats, contest.options)
        self.heading = Heading(
            f"arena-{number + 1}", contest.game, options, self.names, commitment_to(self.seed), contest.all_events
        )
        self.table, events = Position.deal(rules, seats, options, SeededChance(self.seed))
        self.witnesses = Witnesses(self.heading)
        self.witnesses.note(events, 0)
        self.dice = [random.Random(f"{self.seed}:{seat}") for seat in range(seats)]
        random.seed(f"{self.seed}:authors")
        self.thinking: list[list[float]] = [[] for _ in range(seats)]
        self.moves: list[dict[str, Any]] = []
        self.forfeits: dict[Seat, dict[str, Any]] = {}
        self.failures: list[Failure] = []

    def take_turn(self, seat: Seat) -> None:
        turn = self.table.turn
        action = None if seat in self.forfeits else self._choice(seat)
        move: dict[str, Any] = {"turn": turn, "seat": seat, "action": action}
        if action is None:
            stand_in = offering_of(self.contest.game).stand_in
            action = stand_in(self.witnesses.sight(self.table, seat), self._dice(seat))
            move.update(action=action, stand_in="left")
        self.moves.append(move)
        self.table, events = self.table.play(seat, action)
        self.witnesses.note(events, turn)

    def forfeit(self, seat: Seat, reason: str) -> None:
        self.forfeits[seat] = {"turn": self.table.turn, "seat": seat, "reason": reason}

    def record(self) -> bytes:
        return msgspec.json.encode(
            {
                "format": records.FORMAT,
                "id": self.heading.id,
                "game": self.heading.game,
                "rules": self.table.game.version,
                "options": self.heading.options,
                "seats": [{"name": name} for name in self.names],
                "seed": self.seed,
                "commitment": self.heading.commitment,
                "moves": self.moves,
                "result": self.table.result,
                "forfeits": list(self.forfeits.values()),
                "all_events": self.heading.all_events,
            }
        )

    def _dice(self, seat: Seat) -> random.Random:
        """In a league, chance is fixed for each turn, as on shared deals, so the same play gets the same replies."""
        if self.contest.is_league:
            self.dice[seat].seed(f"{self.seed}:{seat}:{self.table.turn}")
        return self.dice[seat]

    def _choice(self, seat: Seat) -> Action | None:
        """None if the seat's bot has just forfeited."""
        if bot := house_bot(self.contest.game, self.names[seat]):
            sight, dice = self.witnesses.sight(self.table, seat), self._dice(seat)
            began = process_time()
            action = bot(sight, dice)
            self.thinking[seat].append(process_time() - began)
            return action
        try:
            return self._authors_choice(seat)
        except CannotLoad as error:
            if not self.contest.is_league:
                raise
            failure = Failure(self.entrants[seat], error.problem, fatal=True)
        except Misplay as error:
            match = self.witnesses.match(self.table, seat)
            if not self.contest.is_league:
                raise BotFailed(self.names[seat], error.problem, match) from None
            failure = Failure(self.entrants[seat], error.problem, match, error.timed_out)
        self.failures.append(failure)
        self.forfeit(seat, "out_of_time" if failure.timed_out else "failed")
        return None

    def _authors_choice(self, seat: Seat) -> Action:
        bot = own_bot(self.names[seat], self.entrants[seat])
        match = self.witnesses.match(self.table, seat)
        if self.contest.is_league:
            random.seed(f"{self.seed}:{seat}:{self.table.turn}")
        began = process_time()
        chosen = bot.choose(match, self.contest.patience)
        self.thinking[seat].append(process_time() - began)
        try:
            sent = json.loads(json.dumps(chosen))
        except (TypeError, ValueError, RecursionError):
            raise Misplay(f"chose an action that cannot be sent as JSON: {chosen!r:.200}") from None
        if isinstance(sent, dict) and (action := find_action(self.table.game.canonical(sent), self.table.legal(seat))):
            return action
        raise Misplay(f"chose an illegal action: {chosen!r:.200}")
