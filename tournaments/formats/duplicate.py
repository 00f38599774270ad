"""A duplicate stage: each entrant plays the same deals against house bots, and is compared with the others on them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from statistics import fmean
from typing import Literal

from msgspec import Struct

from tournaments.formats.table_results import rotations
from tournaments.formats.values import Draw, Event, Match, Outcome, Pairing, Player, Round, Slot, Stage

# A few deals say little about how much a player's results vary, so two imagined ones of this variance are added.
USUAL_VARIANCE, IMAGINED_DEALS = 0.12, 2
PLAYERS_TO_A_DEAL, LARGEST_AUTO_POOL = 10, 20


class DealPoints(Struct, frozen=True):
    """One deal of one player's arithmetic. If it was played, `points` is (`beat` + `tied` / 2) / `others`."""

    number: int  # from 1
    kind: Literal["played", "unfinished", "void", "open"]
    beat: int = 0
    tied: int = 0
    others: int = 0

    @property
    def exact_points(self) -> Fraction:
        return Fraction(2 * self.beat + self.tied, 2 * max(1, self.others))

    @property
    def points(self) -> float:
        return float(self.exact_points)


def pool_for(players: int) -> int:
    """The pool that suits a field. A larger one would leave too few players to compare on each deal."""
    return max(1, min(LARGEST_AUTO_POOL, players // PLAYERS_TO_A_DEAL))


def pool_of(stage: Stage, players: int) -> int:
    return stage.pool if isinstance(stage.pool, int) else pool_for(players)


def draw(event: Event, field: Sequence[Player]) -> Draw:
    active = event.active
    players = [player for player in field if player in active]
    return Draw([table_for(player, number) for number, player in enumerate(players, 1)], [])


def table_for(player: Player, number: int) -> Pairing:
    return Pairing((player,), str(Slot("duplicate", 1, number)))


def seatings(player: Player, stage: Stage) -> list[tuple[Player, ...]]:
    """Who sits where in each of the player's deals. The house bots are -1, -2 and so on."""
    house = [-number for number in range(1, stage.table_size)]
    return rotations([player, *house], stage.matches_per_table)


def merit(outcome: Outcome) -> tuple[int, int]:
    """Higher is better."""
    return -outcome.rank, outcome.score


def points_for(number: int, own: Outcome, merits: Sequence[tuple[int, int]]) -> DealPoints:
    """`merits` are those of all who finished the deal, the player and par included, in ascending order."""
    below, up_to = bisect_left(merits, merit(own)), bisect_right(merits, merit(own))
    return DealPoints(number, "played", beat=below, tied=up_to - below - 1, others=len(merits) - 1)


def outcome_of(player: Player, match: Match) -> Outcome | None:
    """None unless the player finished it."""
    if match.void or match.unfinished or match.ranks is None:
        return None
    seat = match.players.index(player)
    return Outcome(match.ranks[seat], match.scores[seat] if match.scores else 0)


def score_round(played: Round) -> dict[Player, list[DealPoints]]:
    merits = _merits_by_deal(played)
    scored = {}
    for table in played.tables:
        [player] = table.players
        deals = []
        for number, match in enumerate(table.matches, 1):
            if outcome := outcome_of(player, match):
                deals.append(points_for(number, outcome, merits[number, match.deal]))
            elif match.void:
                deals.append(DealPoints(number, "void"))
            else:
                deals.append(DealPoints(number, "unfinished" if match.is_over else "open"))
        scored[player] = deals
    return scored


def _merits_by_deal(played: Round) -> dict[tuple[int, str], list[tuple[int, int]]]:
    merits: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for table in played.tables:
        for number, match in enumerate(table.matches, 1):
            if outcome := outcome_of(table.players[0], match):
                on_deal = merits[number, match.deal]
                if not on_deal:
                    on_deal.extend(map(merit, match.par))
                on_deal.append(merit(outcome))
    return {deal: sorted(on_deal) for deal, on_deal in merits.items()}


def margin(deals: Sequence[DealPoints]) -> float | None:
    """How far luck may have put the sum from what the same play averages, at 95% confidence."""
    points = [deal.points for deal in deals if deal.kind == "played"]
    if not points:
        return None
    mean = fmean(points)
    squares = sum((one - mean) ** 2 for one in points) + IMAGINED_DEALS * USUAL_VARIANCE
    freedom = len(points) - 1 + IMAGINED_DEALS
    students_t = 1.96 + 2.8 / freedom  # nearly
    return students_t * sqrt(len(points) * squares / freedom)
