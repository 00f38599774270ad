"""The lines that tell a reader where a match stands, and the table of its result."""

from typing import Any

from django.utils.translation import gettext as _

from foundation.text.wording import listed, say
from games.boards.presenter import Names
from games.models import Ending, Forfeit
from games.queries.schemas import MatchState
from games.rules.contract import Seat


def move_is_pending(state: MatchState) -> bool:
    """Whether the viewer has moved or resigned, and the referee has not yet applied it."""
    return state.seat in state.to_move and not state.legal


def headline(state: MatchState, names: Names) -> str:
    if not state.hosted and not state.ending:
        return say(_("Waiting for the result"))
    if state.status == "waiting":
        invited = state.seat is not None and not state.seats[state.seat].accepted
        return say(_("You are invited to play") if invited else _("Waiting for players"))
    if state.status == "void":
        return say(_("This table was called off") if state.ending == Ending.CALLED_OFF else _("This match is void"))
    if state.result:
        return _victory(state, names)
    if state.legal:
        return say(_("Your turn"))
    if move_is_pending(state) or not state.to_move:
        return say(_("One moment…"))
    if len(state.to_move) > 2:
        return say(_("Waiting for %(count)s players"), count=len(state.to_move))
    return say(_("Waiting for %(players)s"), players=listed(names[seat] for seat in state.to_move))


def own_forfeit(state: MatchState) -> str:
    """Why the reader no longer plays, if they do not."""
    if state.seat is None:
        return ""
    match state.seats[state.seat].forfeit:
        case Forfeit.RESIGNED:
            return _("You resigned from this match.")
        case Forfeit.ABSENT:
            return _("You forfeited this match by missing three turns in a row.")
        case Forfeit.OUT_OF_TIME:
            return _("You forfeited this match when your time bank ran out.")
        case Forfeit.REMOVED:
            return _("You forfeited this match when you left, or were removed from, the tournament or the site.")
    return ""


def winners_of(state: MatchState) -> list[Seat]:
    """If everyone forfeits, someone still ranks first, but only a ruling makes that a win."""
    if not state.result:
        return []
    first = [seat for seat, rank in enumerate(state.result.ranks) if rank == 1]
    return [seat for seat in first if state.ruling or not state.seats[seat].forfeit]


def has_scores(state: MatchState) -> bool:
    """With real cards a result may be places alone, which is stored with every score 0."""
    return state.result is not None and (state.hosted or any(state.result.scores))


def result_rows(state: MatchState) -> list[dict[str, Any]]:
    if not state.result:
        return []
    winners = winners_of(state)
    rows: list[dict[str, Any]] = []
    for number, seat in enumerate(state.seats):
        rows.append(
            {
                "rank": state.result.ranks[number],
                "name": seat.name,
                "score": str(state.result.scores[number]).replace("-", "−"),
                "is_me": number == state.seat,
                "is_winner": number in winners,
                "forfeit": seat.forfeit and Forfeit(seat.forfeit).label,
            }
        )
    return sorted(rows, key=lambda row: row["rank"])


def _victory(state: MatchState, names: Names) -> str:
    winners = winners_of(state)
    if not winners:
        return say(_("Nobody stayed to the end"))
    if len(winners) > 1:
        return say(_("First place is shared: %(players)s"), players=listed(names[seat] for seat in winners))
    if winners == [state.seat]:
        return say(_("You won!"))
    return say(_("%(player)s won"), player=names[winners[0]])
