"""Seats the players round a game's board, for `games/boards/table.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html

from accounts.models import Kind
from accounts.names import display_name
from foundation.text.wording import you
from games.boards.presenter import Names, Presenter, Scene
from games.queries.schemas import MatchState
from games.rules.contract import Seat


@dataclass(frozen=True)
class SeatedPlayer:
    name: str
    is_me: bool = False
    is_bot: bool = False
    to_move: bool = False
    forfeited: bool = False


def players_of(state: MatchState, me: Seat | None, to_move: Sequence[Seat]) -> list[SeatedPlayer]:
    return [
        SeatedPlayer(seat.name or "", number == me, seat.kind != Kind.PERSON, number in to_move, bool(seat.forfeit))
        for number, seat in enumerate(state.seats)
    ]


def names_of(players: Sequence[SeatedPlayer]) -> Names:
    return [_name_of(player) for player in players]


def _name_of(player: SeatedPlayer) -> str:
    if player.is_me:
        return you()
    return format_html('<bdi class="who">{}</bdi>', display_name(player.name))


def table_context(presenter: Presenter, scene: Scene, players: Sequence[SeatedPlayer]) -> dict[str, Any]:
    board = presenter.draw(scene)
    recap = board.get("recap")
    return {
        "presenter": presenter,
        "board": board,
        "view": scene.view,
        "ring": _ring(list(zip(players, board["seats"], strict=True)), scene.seat or 0),
        "round_title": presenter.round_title % {"number": scene.view["round"]},
        "recap_title": recap and presenter.round_title % {"number": recap["fact"]["round"]},
        "recap_is_news": recap and recap["fact"]["turn"] >= scene.since,
    }


def _ring(places: list[Any], nearest: int) -> list[tuple[str, list[Any]]]:
    """The sides of the table in playing order, ending with the reader's own."""
    others = places[nearest + 1 :] + places[:nearest]
    flank = len(others) // 2
    sides = {
        "rising": others[:flank],
        "far": others[flank : len(others) - flank],
        "falling": others[len(others) - flank :],
        "near": [places[nearest]],
    }
    return [(side, seated) for side, seated in sides.items() if seated]
