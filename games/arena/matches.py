"""Plays one of an arena's matches."""

import random
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from time import process_time
from typing import Any

from msgspec import Struct

from games.arena.players import as_sent, house_bot, own_bot, own_traceback
from games.bots.sight import Sight
from games.catalogue import rules_of
from games.rules.chance import SeededChance, commitment_to
from games.rules.contract import Event, Options, Result, Seat
from games.rules.position import IllegalMove, Position, witnessed


class Contest(Struct, frozen=True):
    game: str
    bots: tuple[str, ...]  # the entrants, one for each seat
    matches: int
    options: Options = {}
    seed: int = 0
    patience: float = 10  # seconds that an author's bot may take over a move; 0 for ever

    def deal_of(self, number: int) -> int:
        return number // len(self.bots)

    def seed_of(self, number: int) -> str:
        return sha256(f"arena:{self.seed}:{self.deal_of(number)}".encode()).hexdigest()

    def entrant_at(self, number: int, seat: Seat) -> int:
        return (seat + number) % len(self.bots)


class Bout(Struct, frozen=True):
    """A finished match. `result` and `thinking` (processor seconds for each move) run by entrant, not by seat."""

    number: int
    result: Result
    thinking: list[list[float]]


class BotFailed(Exception):
    def __init__(self, bot: str, problem: str, match: dict[str, Any]) -> None:
        super().__init__(bot, problem, match)
        self.bot, self.problem, self.match = bot, problem, match


class _OutOfTime(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


def play(contest: Contest, number: int) -> Bout:
    seats, seed = range(len(contest.bots)), contest.seed_of(number)
    table, events = Position.deal(rules_of(contest.game), len(seats), contest.options, SeededChance(seed))
    seen = [witnessed(events, seat, 0) for seat in seats]
    dice = [random.Random(f"{seed}:{seat}") for seat in seats]
    random.seed(f"{seed}:authors")
    thinking: list[list[float]] = [[] for _ in seats]
    options = table.game.settle(len(seats), contest.options)
    while (result := table.result) is None:
        seat, turn = table.to_move[0], table.turn
        sight = Sight(seat, len(seats), options, table.view(seat), table.legal(seat)).knowing(seen[seat])
        began = process_time()
        action = _ask(contest, number, table, sight, dice[seat])
        thinking[contest.entrant_at(number, seat)].append(process_time() - began)
        table, events = _move(contest, number, table, sight, action)
        seen = [seen[seat] + witnessed(events, seat, turn) for seat in seats]
    order = sorted(seats, key=lambda seat: contest.entrant_at(number, seat))
    by_entrant = (tuple(values[seat] for seat in order) for values in (result.ranks, result.scores, result.tiebreaks))
    return Bout(number, Result(*by_entrant), thinking)


def _ask(contest: Contest, number: int, table: Position, sight: Sight, dice: random.Random) -> object:
    entrant = contest.entrant_at(number, sight.seat)
    if bot := house_bot(contest.game, contest.bots[entrant]):
        return bot(sight, dice)
    choose = own_bot(contest.bots[entrant], entrant)
    try:
        with _within(contest.patience):
            return choose(_match(contest, number, table, sight))
    except _OutOfTime:
        problem = f"took more than {contest.patience:g} seconds over a move."
    except (Exception, SystemExit) as error:
        problem = f"crashed:\n{own_traceback(error)}"
    raise BotFailed(contest.bots[entrant], problem, _match(contest, number, table, sight))


def _move(contest: Contest, number: int, table: Position, sight: Sight, action: object) -> tuple[Position, list[Event]]:
    try:
        return table.play(sight.seat, as_sent(action))
    except IllegalMove:
        problem = f"chose an illegal action: {action!r:.200}"
    except (TypeError, ValueError, RecursionError):
        problem = f"chose an action that cannot be sent as JSON: {action!r:.200}"
    bot = contest.bots[contest.entrant_at(number, sight.seat)]
    raise BotFailed(bot, problem, _match(contest, number, table, sight))


def _match(contest: Contest, number: int, table: Position, sight: Sight) -> dict[str, Any]:
    """The match as the API's inbox would give it to this seat."""
    names = [contest.bots[contest.entrant_at(number, seat)] for seat in range(sight.seats)]
    match: dict[str, Any] = as_sent(
        {"id": f"arena-{number + 1}", "game": contest.game, "status": "playing", "options": sight.options}
        | {"seats": [{"name": name} for name in names], "seat": sight.seat, "turn": table.turn}
        | {"to_move": table.to_move, "deadline": None, "commitment": commitment_to(contest.seed_of(number))}
        | {"view": sight.view, "legal": sight.legal, "events": sight.events, "result": None}
    )
    return match


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    if not seconds or not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
