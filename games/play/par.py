"""Par on a shared deal: how a house bot does in the player's seat. It thinks, so hold no lock."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from games.bots.sight import Sight
from games.models import Deal
from games.play import house_bots
from games.rules.chance import SeededChance
from games.rules.contract import Action, Game, Options, Result
from games.rules.position import Position, witnessed


class PlayedDeal(NamedTuple):
    result: Result
    moves: list[list[tuple[int, Action]]]  # by seat, each move with its turn


def play(deal: Deal, game: Game[Any], options: Options, levels: Sequence[str]) -> PlayedDeal:
    """Play the deal with a house bot of these levels in each seat, move for move as they would on the site."""
    seats = range(len(levels))
    options = game.settle(len(levels), options)
    position, events = Position.deal(game, len(levels), options, SeededChance(deal.seed))
    seen = [witnessed(events, seat, 0) for seat in seats]
    moves: list[list[tuple[int, Action]]] = [[] for _ in seats]
    while position.result is None:
        turn = position.turn
        actions = {}
        for seat in position.to_move:
            sight = Sight(seat, len(levels), options, position.view(seat), position.legal(seat))
            random = house_bots.chance_on_deal(deal.bot_seed, seat, turn)
            sight = sight.knowing(seen[seat])
            actions[seat] = house_bots.think(game.key, levels[seat], sight, random, f"deal {deal.pk}")
        for seat, action in actions.items():
            moves[seat].append((turn, action))
            position, events = position.play_legal(seat, action)
            for witness in seats:
                seen[witness] += witnessed(events, witness, turn)
    return PlayedDeal(position.result, moves)
