"""The one line that tells a reader where a match stands, and the table of its result."""

from typing import Any

from django.utils.translation import gettext as _

from foundation.text.wording import listed, say
from games.boards.presenter import Names
from games.models import Ending, Forfeit
from games.queries.schemas import MatchState


def move_is_pending(state: MatchState) -> bool:
    """The viewer has moved or resigned, and the referee has yet to see to it."""
    return state.seat in state.to_move and not state.legal


def headline(state: MatchState, names: Names) -> str:
    if state.status == "waiting":
        invited = state.seat is not None and not state.seats[state.seat].accepted
        return say(_("You are invited to play") if invited else _("Waiting for players"))
    if state.status == "void":
        return say(_("This table was called off") if state.ending == Ending.CALLED_OFF else _("This match is void"))
    if state.result:
        return _victory([seat for seat, rank in enumerate(state.result.ranks) if rank == 1], state, names)
    if state.legal:
        return say(_("Your turn"))
    if move_is_pending(state) or not state.to_move:
        return say(_("One moment…"))
    if len(state.to_move) > 2:
        return say(_("Waiting for %(count)s players"), count=len(state.to_move))
    return say(_("Waiting for %(players)s"), players=listed(names[seat] for seat in state.to_move))


def result_rows(state: MatchState) -> list[dict[str, Any]]:
    if not state.result:
        return []
    rows: list[dict[str, Any]] = [
        {
            "rank": rank,
            "name": seat.name,
            "score": str(score).replace("-", "−"),
            "is_me": number == state.seat,
            "forfeit": seat.forfeit and Forfeit(seat.forfeit).label,
        }
        for number, (seat, rank, score) in enumerate(
            zip(state.seats, state.result.ranks, state.result.scores, strict=True)
        )
    ]
    return sorted(rows, key=lambda row: row["rank"])


def _victory(winners: list[int], state: MatchState, names: Names) -> str:
    if len(winners) > 1:
        return say(_("First place is shared: %(players)s"), players=listed(names[seat] for seat in winners))
    return say(_("You won!")) if winners == [state.seat] else say(_("%(player)s won"), player=names[winners[0]])
