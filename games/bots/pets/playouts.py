"""Plays imagined rounds of Pets to their end, all at once. Every seat in them uses only what it could see.

A card carries the seats that know it as bits above its number, so that knowledge follows it through swaps and draws.
To stay lean, a 2 does nothing here and a 6 always takes the higher card.
"""

import numpy as np

from games.bots.arrays import Array, Dice
from games.bots.pets.habits import KINDS, NO_TARGET, UNKNOWN, hunches, merits, stage_of
from games.bots.sight import Sight
from games.rules.contract import Seat
from games.rules.pets import cards

NUMBER, KNOWN = 15, 16  # the mask of a card's number, and the bit for seat 0
NOBODY = -1
SHED_EXPOSED = 1.0  # the merit of playing a card that a rival knows
WHIM = 1.0  # merits closer than this may go either way


class Playouts:
    """Arrays run by row, then by seat or place. Only the `live` rows are still being played."""

    def __init__(self, sight: Sight, layout: Array, worlds: int, dice: Dice) -> None:
        view, rows = sight.view, len(layout)
        self.me, self.seats, self.worlds, self.dice = sight.seat, sight.seats, worlds, dice
        self.layout, self.aside, self.top = layout, layout.shape[1] - 1, np.full(rows, sight.seats)
        self.live, self.mover = np.arange(rows), np.full(rows, sight.seat)
        self.alive = np.full(rows, _mask([not out for out in view["out"]]))
        self.shielded = np.full(rows, _mask(view["shielded"]))
        self.best_laid = np.tile([max(laid, default=-1) for laid in view["played"]], (rows, 1))
        self.last_played = np.tile([laid[-1] if laid else KINDS for laid in view["played"]], (rows, 1))
        face_up = np.bincount([card for laid in view["played"] for card in laid], minlength=KINDS)
        self.unlaid = np.tile((cards.COPIES - face_up).astype(np.int8), (rows, 1))
        self.rivals = view["out"].count(False) - 1
        self.moves = 0

    def play_out(self, careless: Array) -> None:
        """Carry on from the end of the mover's turn. `careless` is each seat's chance of playing either card."""
        is_careless = self.dice.random((self.worlds, self.seats)) < careless
        while self._pass_turn():
            self._take_turn(is_careless[self.live % self.worlds, self.mover])

    def play(self, card: Array, target: Array, guess: Array) -> None:
        """The mover of each live row plays a card, having kept the one at its place."""
        rows, mover = self.live, self.mover
        self._lay(rows, mover, card)
        self.last_played[rows, mover] = card
        self.moves += len(rows)
        acting = np.where(NEEDS_TARGET[card] & (target == NOBODY), cards.VACUUM, card)
        if len(at := np.flatnonzero(acting == cards.CRYSTAL_BALL)):
            at = at[self.layout[rows[at], target[at]] & NUMBER == guess[at]]
            self._knock_out(rows[at], target[at])
        for number, effect in EFFECTS.items():
            if len(at := np.flatnonzero(acting == number)):
                effect(self, rows[at], mover[at], target[at])

    def winners(self) -> Array:
        """By row and seat. A row stops once the searching seat is out, and all who are left then count as winners."""
        alive = BITS[self.alive, : self.seats]
        shown = np.where(alive, self.layout[:, : self.seats] & NUMBER, -1)
        shown[(shown == cards.KING) & (shown == cards.VACUUM).any(axis=1, keepdims=True)] = -1
        merit = shown * KNOWN + self.best_laid
        return np.where(alive[:, self.me, None], merit == merit.max(axis=1, keepdims=True), alive)

    def _pass_turn(self) -> int:
        alive = self.alive[self.live]
        going = (alive >> self.me & 1 == 1) & (COUNT[alive] > 1) & (self.top[self.live] < self.aside)
        self.live, self.mover = self.live[going], NEXT[alive[going], self.mover[going]]
        return len(self.live)

    def _take_turn(self, is_careless: Array) -> None:
        rows, mover = self.live, self.mover
        whim, aim = self.dice.random((2, self.worlds), np.float32)[:, rows % self.worlds]
        self.shielded[rows] &= ~(1 << mover)
        old, new = self.layout[rows, mover], self._draw(rows)
        target = self._target(rows, mover, aim)
        theirs = self.layout[rows, target]
        known = np.where(target == NOBODY, NO_TARGET, np.where(theirs & KNOWN << mover, theirs & NUMBER, UNKNOWN))
        stage = stage_of(self.aside - self.top[rows], COUNT[self.alive[rows]])
        first, second, merit = old & NUMBER, new & NUMBER, merits(self.rivals)
        lead = merit[stage, first, second, known] - merit[stage, second, first, known]
        lead += SHED_EXPOSED * (old & ~(KNOWN << mover) > NUMBER)
        lead[is_careless & (first != cards.KING) & (second != cards.KING)] = 0
        plays_old = lead > WHIM * (whim - 0.5)
        card, self.layout[rows, mover] = np.where(plays_old, first, second), np.where(plays_old, new, old)
        blind = np.flatnonzero((card == cards.CRYSTAL_BALL) & ((known == UNKNOWN) | (known == cards.CRYSTAL_BALL)))
        known[blind] = self._guess(rows[blind], mover[blind], target[blind], stage[blind])
        self.play(card, target, known)

    def _target(self, rows: Array, mover: Array, aim: Array) -> Array:
        """An open rival whose card the mover knows, or else any."""
        held = self.layout.take(rows, 0)
        exposed = sum((held[:, seat] & KNOWN << mover > 0) << seat for seat in range(self.seats))
        touchable = self._touchable(rows, mover)
        choice = np.where(touchable & exposed, touchable & exposed, touchable)
        target: Array = MEMBERS[choice, (aim * COUNT[choice]).astype(int)]
        return target

    def _guess(self, rows: Array, mover: Array, target: Array, stage: Array) -> Array:
        copies = self.unlaid.take(rows, 0)
        copies[np.arange(len(rows)), self.layout[rows, mover] & NUMBER] -= 1
        copies[:, cards.CRYSTAL_BALL] = -1
        guess: Array = (copies * hunches(self.rivals)[stage, self.last_played[rows, target]]).argmax(axis=1)
        return guess

    def _touchable(self, rows: Array, mover: Array) -> Array:
        mask: Array = self.alive[rows] & ~self.shielded[rows] & ~(1 << mover)
        return mask

    def _draw(self, rows: Array) -> Array:
        card: Array = self.layout[rows, self.top[rows]]
        self.top[rows] += 1
        return card

    def _lay(self, rows: Array, seat: Array, card: Array) -> None:
        self.unlaid[rows, card] -= 1
        self.best_laid[rows, seat] = np.maximum(self.best_laid[rows, seat], card)

    def _knock_out(self, rows: Array, seat: Array) -> None:
        self.unlaid[rows, self.layout[rows, seat] & NUMBER] -= 1
        self.alive[rows] &= ~(1 << seat)

    def _duel(self, rows: Array, mover: Array, target: Array) -> None:
        mine, theirs = self.layout[rows, mover] & NUMBER, self.layout[rows, target] & NUMBER
        self.layout[rows, target] |= KNOWN << mover
        self.layout[rows, mover] |= (mine == theirs) * KNOWN << target
        self._knock_out(rows[mine != theirs], np.where(mine < theirs, mover, target)[mine != theirs])

    def _shield(self, rows: Array, mover: Array, target: Array) -> None:
        self.shielded[rows] |= 1 << mover

    def _charm(self, rows: Array, mover: Array, target: Array) -> None:
        target = np.where(target == NOBODY, mover, target)
        card = self.layout[rows, target] & NUMBER
        king = card == cards.KING
        self._knock_out(rows[king], target[king])
        rows, target = rows[~king], target[~king]
        self._lay(rows, target, card[~king])
        self.layout[rows, target], self.last_played[rows, target] = self._draw(rows), KINDS

    def _dig(self, rows: Array, mover: Array, target: Array) -> None:
        better = self.layout[rows, self.aside] & NUMBER > self.layout[rows, mover] & NUMBER
        rows, mover = rows[better], mover[better]
        self.layout[rows, mover], self.layout[rows, self.aside] = (
            self.layout[rows, self.aside],
            self.layout[rows, mover],
        )

    def _juggle(self, rows: Array, mover: Array, target: Array) -> None:
        mixed = np.arange(self.aside) >= self.top[rows, None]
        mixed[:, : self.seats] = BITS[self.alive[rows] & ~self.shielded[rows], : self.seats]
        order = np.argsort(self.dice.random(mixed.shape, np.float32) + ~mixed, axis=1)
        shuffled = np.take_along_axis(self.layout[rows], order, axis=1)
        row, place = np.nonzero(mixed)
        self.layout[rows[row], place] = shuffled[:, : self.aside][np.take_along_axis(mixed, order, axis=1)] & NUMBER
        self.last_played[rows] = np.where(mixed[:, : self.seats], KINDS, self.last_played[rows])

    def _swap(self, rows: Array, mover: Array, target: Array) -> None:
        mine, theirs = self.layout[rows, mover], self.layout[rows, target]
        self.layout[rows, mover], self.layout[rows, target] = theirs | KNOWN << target, mine | KNOWN << mover

    def _fetch_king(self, rows: Array, mover: Array, target: Array) -> None:
        touchable = BITS[self._touchable(rows, mover), : self.seats]
        at, holder = np.nonzero(touchable & (self.layout[rows, : self.seats] & NUMBER == cards.KING))
        self._swap(rows[at], mover[at], holder)
        self.layout[rows[at], mover[at]] |= KNOWN * (len(BITS) - 1)

    def _lay_king(self, rows: Array, mover: Array, target: Array) -> None:
        self._knock_out(rows, mover)


def _mask(flags: list[bool]) -> int:
    return sum(flag << seat for seat, flag in enumerate(flags))


def known_to(seats: set[Seat]) -> int:
    return sum(KNOWN << seat for seat in seats)


EFFECTS = {
    cards.RABBIT: Playouts._duel,
    cards.SHIELD: Playouts._shield,
    cards.CHARMER: Playouts._charm,
    cards.DIGGER: Playouts._dig,
    cards.JUGGLER: Playouts._juggle,
    cards.SWAP: Playouts._swap,
    cards.NO_PETTING: Playouts._fetch_king,
    cards.KING: Playouts._lay_king,
}
NEEDS_TARGET = np.isin(np.arange(KINDS), cards.AIMED_AT_RIVALS)

# Sets of seats are bit masks. By mask: which seats, how many, each in turn, and who follows each seat.
_SEATS = range(6)
_SETS = [[seat for seat in _SEATS if mask >> seat & 1] for mask in range(2 ** len(_SEATS))]
BITS = np.array([[seat in seats for seat in _SEATS] for seats in _SETS])
COUNT = BITS.sum(axis=1)
MEMBERS = np.array([seats + [NOBODY] * (len(_SEATS) - len(seats)) for seats in _SETS])
NEXT = np.array([[min([s for s in seats if s > seat] or seats or [0]) for seat in _SEATS] for seats in _SETS])
