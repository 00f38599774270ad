"""House bots at work. They see what an outside bot would, and submit as one does, holding no lock while they think.

Their time is shared equally among those who asked for it, and tables where a person waits come first.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from foundation import failures
from foundation.db import sql
from foundation.jobs.hints import hint_later
from games.bots.sight import Sight
from games.catalogue import offering_of
from games.play import held_moves, moves
from games.queries import match_state
from games.queries.schemas import MatchState
from games.rules.contract import Action

logger = logging.getLogger(__name__)

BATCH = 200  # seats for each asker in one run
READ_AT_ONCE = 25  # matches; a slow bot may have time for only one of them
RUN_SECONDS = 0.05  # of thought, for all askers together; a turn that opens meanwhile waits for the next run
ASKERS_WITHOUT_PEOPLE = 4  # in one run, or just one while a person waits
STUDIES_EARLIER_ROUNDS = "expert"  # only this level, since they cost a query for each move
THINKS_LONG = "expert"  # the other levels answer in a fraction of a millisecond, which nobody can time

# The asker is the table's host, or the host's owner. A tournament's round is one asker, known by its matches' time.
# All the tables from the queue are one asker.
_AWAITED = f"""
    WITH awaited AS (
        SELECT seat.match_id, seat.player_id, bot.house_level, deal.bot_seed, seat.turn, seat.held_move,
            seat.clock_started,
            CASE WHEN terms.origin = 'queue' THEN 'queue' ELSE
                coalesce(CAST(coalesce(host.owner_id, host.id) AS text), CAST(terms.created_at AS text))
            END AS asker,
            (
                SELECT count(*) FROM games_liveseat other
                WHERE other.match_id = seat.match_id AND other.kind = 'person' AND other.left_at IS NULL
            ) > 0 AS person_waits
        FROM games_liveseat seat
        JOIN games_match terms ON terms.id = seat.match_id
        JOIN accounts_user bot ON bot.id = seat.player_id
        LEFT JOIN accounts_user host ON host.id = terms.created_by_id
        LEFT JOIN games_deal deal ON deal.id = terms.deal_id
        WHERE seat.kind = 'house' AND seat.turn IS NOT NULL AND seat.action IS NULL AND seat.left_at IS NULL
    ), queued AS (
        SELECT *, row_number() OVER (PARTITION BY asker, person_waits ORDER BY clock_started) AS place FROM awaited
    )
    SELECT match_id, player_id, house_level, bot_seed, asker, person_waits, turn, held_move
    FROM queued WHERE place <= {BATCH}
"""

_random = Random()  # not seeded from the match: a rival could then foresee a mixed strategy
_pace = held_moves.Pace()


class HouseSeat(NamedTuple):
    match_id: str
    player_id: int
    level: str
    bot_seed: str | None  # of a shared deal
    asker: str
    person_waits: bool
    turn: int
    held_move: str | None


def play_due(now: datetime) -> bool:
    """Play the held moves that are due, and give each asker a share of one short run. Says whether more may wait."""
    began = time.monotonic()
    awaited = [HouseSeat(*columns) for columns in sql.fetch(_AWAITED)]
    undecided, due = _sort_out(awaited, now)
    if due:
        moves.submit_moves(due, now)

    shares = _shares(undecided)
    decided = 0
    to_hold: list[moves.SubmittedMove] = []
    to_submit: list[moves.SubmittedMove] = []  # together, since each write may have to wait its turn
    for seats in shares:
        experts = _experts_in(seats)
        if to_submit and (experts or not seats[0].person_waits):
            moves.submit_moves(to_submit, now)
            to_submit = []
        chosen = _think_for(RUN_SECONDS / len(shares), seats)
        decided += len(chosen)
        to_hold += [move for move in chosen if move.player_id in experts]
        to_submit += [move for move in chosen if move.player_id not in experts]
    if to_submit:
        moves.submit_moves(to_submit, now)
    if to_hold:
        wait = _pace.wait_for(time.monotonic() - began)
        held_moves.hold(to_hold, now.timestamp() + wait)
        hint_later("games.play_house_seats", began + wait - time.monotonic())
    return decided < len(undecided) or len(due) + decided >= BATCH


def _sort_out(awaited: list[HouseSeat], now: datetime) -> tuple[list[HouseSeat], list[moves.SubmittedMove]]:
    """The seats that have yet to choose, and the held moves that are due."""
    undecided, due = [], []
    for seat in awaited:
        held = held_moves.held_for(seat.turn, seat.held_move)
        if held is None:
            undecided.append(seat)
        elif held.is_due(now):
            due.append(moves.SubmittedMove(seat.player_id, seat.match_id, held.turn, held.action))
    return undecided, due


def _shares(awaited: list[HouseSeat]) -> list[list[HouseSeat]]:
    """The seats of each asker that this run serves, in the order to serve them.

    They are shuffled, so that no asker is always last, and several workers seldom think about the same seat.
    """
    with_people, without_people = defaultdict(list), defaultdict(list)
    for seat in _random.sample(awaited, len(awaited)):
        if seat.person_waits:
            with_people[seat.asker].append(seat)
        else:
            without_people[seat.asker].append(seat)
    room = min(1 if with_people else ASKERS_WITHOUT_PEOPLE, len(without_people))
    first = sorted(with_people.values(), key=lambda seats: (bool(_experts_in(seats)), len(seats)))
    then = _random.sample(list(without_people.values()), room)
    return first + then


def _experts_in(seats: list[HouseSeat]) -> set[int]:
    return {seat.player_id for seat in seats if seat.level == THINKS_LONG}


def _think_for(seconds: float, seats: list[HouseSeat]) -> list[moves.SubmittedMove]:
    """Choose moves until the time is used, and at least one."""
    stop_at = time.monotonic() + seconds
    chosen = []
    for seat, state in _with_states(seats):
        chosen.append(moves.SubmittedMove(seat.player_id, state.id, state.turn, _choose(seat, state)))
        if time.monotonic() >= stop_at:
            break
    return chosen


def _with_states(seats: list[HouseSeat]) -> Iterator[tuple[HouseSeat, MatchState]]:
    """Those that still await a move. Each bot's matches are read together, when its turn comes."""
    by_bot: dict[int, dict[str, HouseSeat]] = defaultdict(dict)
    for seat in seats:
        by_bot[seat.player_id][seat.match_id] = seat
    for player_id, by_match in by_bot.items():
        match_ids = list(by_match)
        for start in range(0, len(match_ids), READ_AT_ONCE):
            states = match_state.states_of(match_ids[start : start + READ_AT_ONCE], player_id)
            states = [state for state in states if state.legal]
            match_state.add_round_events(states)
            for state in states:
                yield by_match[state.id], state


def _choose(seat: HouseSeat, state: MatchState) -> Action:
    assert state.seat is not None
    sight = Sight(state.seat, len(state.seats), state.options, state.view, state.legal, state.events or ())
    if seat.level == STUDIES_EARLIER_ROUNDS:
        witnessed = match_state.events_of(state.id, state.seat)
        sight = replace(sight, earlier=[event for event in witnessed if event["round"] < state.view["round"]])
    random = chance_on_deal(seat.bot_seed, state.seat, state.turn) if seat.bot_seed else _random
    return think(state.game, seat.level, sight, random, f"match {state.id}")


def chance_on_deal(bot_seed: str, seat: int, turn: int) -> Random:
    """A house bot's random numbers on a shared deal. They are fixed, so the same play gets the same replies."""
    return Random(f"{bot_seed}:{seat}:{turn}")


def think(game: str, level: str, sight: Sight, random: Random, where: str) -> Action:
    """If the bot fails, its seat makes a random move and play goes on. `where` is for the log."""
    if level != STUDIES_EARLIER_ROUNDS:
        sight = replace(sight, earlier=())
    try:
        action = offering_of(game).bots[level](sight, random)
        return sight.legal[sight.legal.index(action)]
    except Exception as error:
        logger.error("The %s house bot failed in %s: %s", level, where, failures.describe(error))
        return random.choice(sight.legal)
