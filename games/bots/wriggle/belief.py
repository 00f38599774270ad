"""What kind of player each rival is, judged from its latest grabs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from games.bots.arrays import Array, weigh_rivals
from games.bots.sight import Sight
from games.bots.wriggle import routines
from games.bots.wriggle.normal import mix
from games.bots.wriggle.odds import MOST_EELS, Grab, careful, hasty
from games.rules.contract import Fact
from games.rules.wriggle.state import EELS, SNAKES

# Careful and hasty players weigh one grab's odds, and a careless one takes anything. A shrewd one answers the others'
# strategies. After these come the kinds that follow a routine.
KINDS = CAREFUL, HASTY, CARELESS, SHREWD = range(4)
PRIOR = np.array([0.32, 0.12, 0.04, 0.32, *[0.2 / routines.ROUTINES] * routines.ROUTINES])
ALIKE = 0.3  # the chance that all the rivals play in one way
REMEMBERED = 24  # grabs: it bounds the work, and a rival who changes its ways is found out


class Habits(NamedTuple):
    """By seat."""

    shrewd: Array  # the chance that it is shrewd
    plain: Array  # if it is not, its chance of each count in this grab
    has_routine: Array  # the chance that it follows a routine
    routine: Array  # if it does, by alarm and eels in front, its chance of each count


def habits(sight: Sight) -> Habits:
    view = sight.view
    fits, tallies = _study(sight)
    kinds, alike = weigh_rivals(fits, [seat for seat in range(sight.seats) if seat != sight.seat], ALIKE)
    kinds += 1e-12
    routine = routines.choices(tallies, kinds[:, len(KINDS) :])
    kinds = (1 - alike) * kinds[:-1] + alike * kinds[-1]
    routine = (1 - alike) * routine[:-1] + alike * routine[-1]

    alarm = _alarm(Grab(sum(view["eels"]), view["snakes"], view["limit"], sum(view["in_round"]) - 1, view["most"]))
    plain = routine[np.arange(sight.seats), alarm, np.minimum(view["eels"], MOST_EELS)]
    for seat in range(sight.seats):
        plain[seat] += kinds[seat, :SHREWD] @ _choices(mix(view, seat, careful), mix(view, seat, hasty))[:SHREWD]
    return Habits(
        shrewd=kinds[:, SHREWD],
        plain=plain / plain.sum(axis=-1, keepdims=True),
        has_routine=kinds[:, len(KINDS) :].sum(axis=1),
        routine=routine / routine.sum(axis=-1, keepdims=True),
    )


def _study(sight: Sight) -> tuple[Array, Array]:
    """For each seat, and then for the rivals as one: how well each kind fits its grabs, and its routines' tallies."""
    most = sight.view["most"]
    seen, by_odds = [], []
    for grab, eels, reveal in list(_grabs(sight))[-REMEMBERED:]:
        alarm, with_care, in_haste = _alarm(grab), careful(grab), hasty(grab)
        for hand in reveal["hands"]:
            held, count = min(eels[hand["seat"]], MOST_EELS), hand["count"]
            seen.append((hand["seat"], alarm, held, count))
            by_odds.append((with_care[held, count], in_haste[held, count]))
    seats, alarms, held, counts = np.array(seen, int).reshape(-1, 4).T
    odds = np.reshape(by_odds, (-1, 2))
    explains = np.log(_blurred(odds[:, 0], odds[:, 1], 1 / (most + 1)))

    players = [*(seats == seat for seat in range(sight.seats)), seats != sight.seat]
    tallies = np.array([routines.tally(alarms[own], held[own], counts[own], most) for own in players])
    fits = np.hstack([np.array(players) @ explains.T, routines.fit(tallies)])
    return fits + np.log(PRIOR), tallies


def _grabs(sight: Sight) -> Iterator[tuple[Grab, list[int], Fact]]:
    """Each reveal, after the odds that the seats faced and the eels in front of each."""
    eels, snakes = [0] * sight.seats, 0
    for reveal in (event for event in (*sight.earlier, *sight.events) if event["type"] == "revealed"):
        if reveal["grab"] == 1:
            eels, snakes = [0] * sight.seats, 0
        yield Grab(sum(eels), snakes, reveal["limit"], len(reveal["hands"]) - 1, sight.view["most"]), eels, reveal
        eels, snakes = eels.copy(), reveal["snakes"]
        for hand in reveal["hands"]:
            eels[hand["seat"]] = eels[hand["seat"]] + hand["eels"] if hand["count"] else 0


def _alarm(grab: Grab) -> int:
    snake_share = (SNAKES - grab.snakes_out) / (EELS + SNAKES - grab.eels_out - grab.snakes_out)
    return int(routines.alarm_of(snake_share, (grab.rivals + 1) * grab.most, grab.limit - grab.snakes_out))


def _choices(with_care: Array, in_haste: Array) -> Array:
    return _blurred(with_care, in_haste, 1 / len(with_care))


def _blurred(with_care: Array, in_haste: Array, at_random: float) -> Array:
    """The same chances for each of KINDS. No count is ever ruled out."""
    chances = np.array([with_care, in_haste, np.full_like(with_care, at_random), (with_care + at_random) / 2])
    return np.asarray(0.95 * chances + 0.05 * at_random)
