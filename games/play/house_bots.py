"""House bots at work. They read the inbox and submit as an outside bot does, holding no lock while they think."""

import logging
import time
from collections import defaultdict
from datetime import datetime
from random import Random

from msgspec.structs import replace

from accounts.models import Kind
from foundation import failures
from games.bots.sight import Sight
from games.catalogue import offering_of
from games.play import moves
from games.queries import match_state
from games.queries.schemas import MatchState
from games.rules.contract import Action

logger = logging.getLogger(__name__)

BATCH = 50
SUBMIT_EVERY = 0.02  # seconds of thought, so that a quick move does not wait for slow ones

_random = Random()  # not seeded from the match: a rival could then foresee a mixed strategy


def play_due(now: datetime) -> bool:
    """Move for the house seats that have waited longest. Says whether more may be waiting."""
    waiting = match_state.awaited_seats().filter(kind=Kind.HOUSE).order_by("clock_started")
    seats = list(waiting.values_list("player_id", "player__house_level", "match_id")[: 2 * BATCH])
    tables = defaultdict(list)
    # A sample, so that several workers seldom think about the same seat.
    for player_id, level, match_id in _random.sample(seats, min(BATCH, len(seats))):
        tables[player_id, level].append(match_id)
    for (player_id, level), match_ids in tables.items():
        _play(player_id, level, match_ids, now)
    return len(seats) > BATCH


def _play(player_id: int, level: str, match_ids: list[str], now: datetime) -> None:
    states = [state for state in match_state.states_of(match_ids, player_id) if state.legal]
    match_state.add_round_events(states)
    offers, last_sent = [], time.monotonic()
    for state in states:
        offers.append(moves.SubmittedMove(player_id, state.id, state.turn, _choose(level, state)))
        if state is states[-1] or time.monotonic() - last_sent > SUBMIT_EVERY:
            moves.submit_moves(offers, now)
            offers, last_sent = [], time.monotonic()


def _choose(level: str, state: MatchState) -> Action:
    """A bot that fails costs its seat one good move, not the table its match."""
    assert state.seat is not None
    sight = Sight(state.seat, len(state.seats), state.options, state.view, state.legal, state.events or ())
    if level == "expert":  # the only one that studies earlier rounds, which cost a query for each move
        earlier = [
            event for event in match_state.events_of(state.id, state.seat) if event["round"] < state.view["round"]
        ]
        sight = replace(sight, earlier=earlier)
    try:
        action = offering_of(state.game).bots[level](sight, _random)
        return state.legal[state.legal.index(action)]
    except Exception as error:
        logger.error("The %s house bot failed in match %s: %s", level, state.id, failures.describe(error))
        return _random.choice(state.legal)
