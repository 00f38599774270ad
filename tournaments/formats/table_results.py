"""The matches of one table: their seat orders, and the one result that they add up to."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from tournaments.formats.values import Pairing, Player

# Points are summed as whole numbers of this part, so that equal totals are exactly equal.
POINT = 840_000

Split = Literal["rank", "forfeits", "tiebreak", "score", "seed"]
SPLITS: tuple[Split, ...] = ("rank", "forfeits", "tiebreak", "score", "seed")


class Finish(Struct, frozen=True):
    """How one player did at one table. The totals are over the matches that count."""

    player: Player
    rank: int  # by `match_points`; equals share it. Swiss and leagues use this
    place: int  # `rank` with equals split. Brackets use this
    split: Split | None  # what put this player ahead of the next
    points: float  # for `rank`; 0 at a void table
    match_points: float
    forfeits: int
    tiebreak: int
    score: int


def rotations(players: Sequence[Player], matches: int) -> list[tuple[Player, ...]]:
    """The seat order of each match. First seat moves on by one each time; each full turn reverses the direction."""
    orders = []
    for match in range(matches):
        lap, first = divmod(match, len(players))
        way = -1 if lap % 2 else 1
        orders.append(tuple(players[(first + way * seat) % len(players)] for seat in range(len(players))))
    return orders


def shares(merits: Sequence[int]) -> list[int]:
    """The share of the table that each player beat, in parts of a `POINT`. Higher merit wins; a tie counts half."""
    ordered, half = sorted(merits), POINT // (2 * max(1, len(merits) - 1))
    return [(2 * ordered.index(merit) + ordered.count(merit) - 1) * half for merit in merits]


def counts(table: Pairing) -> bool:
    """Whether the table is over and at least one of its matches stands."""
    return table.is_over and not all(match.void for match in table.matches)


def totals(table: Pairing) -> dict[Player, list[int]]:
    """Each player's match points, negated forfeits, tiebreaks and scores so far. Higher is better in each."""
    sums = {player: [0, 0, 0, 0] for player in table.players}
    for match in table.matches:
        if match.void or match.ranks is None:
            continue
        for seat, share in enumerate(shares([-rank for rank in match.ranks])):
            if (mine := sums.get(match.players[seat])) is not None:
                mine[0] += share
                mine[1] -= match.players[seat] in match.forfeits
                mine[2] += match.tiebreaks[seat] if match.tiebreaks else 0
                mine[3] += match.scores[seat] if match.scores else 0
    return sums


def finishes(table: Pairing, seeds: Mapping[Player, int]) -> list[Finish]:
    """Best first. Equal ranks are split by fewer forfeits, the game's tiebreak, the score, and then the better seed."""
    sums = totals(table)
    merit = {player: (*sums[player], -seeds.get(player, len(seeds))) for player in table.players}
    order = sorted(table.players, key=merit.__getitem__, reverse=True)
    earned = [merit[player][0] for player in order]
    points = shares(earned) if counts(table) else [0] * len(order)
    return [
        Finish(
            player=player,
            rank=earned.index(earned[at]) + 1,
            place=at + 1,
            split=_split(merit[player], merit[order[at + 1]]) if at + 1 < len(order) else None,
            points=points[at] / POINT,
            match_points=earned[at] / POINT,
            forfeits=-sums[player][1],
            tiebreak=sums[player][2],
            score=sums[player][3],
        )
        for at, player in enumerate(order)
    ]


def _split(ahead: tuple[int, ...], behind: tuple[int, ...]) -> Split:
    return next((name for name, a, b in zip(SPLITS, ahead, behind, strict=True) if a != b), "seed")
