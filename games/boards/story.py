"""A match told in sentences, and where in it the reader's news begins."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from foundation.text.wording import say
from games.boards.presenter import Names, Presenter
from games.referee.history import TIMEOUT
from games.rules.contract import Fact, Seat


@dataclass(frozen=True)
class StoryLine:
    key: str  # the same from one update of the page to the next
    text: str
    kind: str  # heading, public, private or outcome


def lines_of(presenter: Presenter, events: Iterable[Fact], names: Names) -> list[StoryLine]:
    lines, told = [], Counter[int]()
    for fact in _with_each_miss_once(presenter, events):
        for text, kind in _sentences(presenter, fact, names):
            told[fact["turn"]] += 1
            lines.append(StoryLine(f"line-{fact['turn']}-{told[fact['turn']]}", text, kind))
    return lines


def last_move(presenter: Presenter, events: Sequence[Fact], seat: Seat, *, to_move: bool) -> int:
    """The turn of the last move made in person, or 0. A visit still going on, as after a draw, does not count."""
    moves = [(fact["turn"], fact["seat"]) for fact in events if fact["type"] in presenter.move_facts]
    by_stand_ins = {(fact["turn"], fact["seat"]) for fact in events if fact["type"] == "stand_in"}
    own = [turn for turn, mover in moves if mover == seat and (turn, mover) not in by_stand_ins]
    if to_move:
        others_moved = max((turn for turn, mover in moves if mover != seat), default=0)
        own = [turn for turn in own if turn <= others_moved]
    return max(own, default=0)


def _is_miss(fact: Fact) -> bool:
    return bool(fact["type"] == "stand_in" and fact["reason"] == TIMEOUT)


def _with_each_miss_once(presenter: Presenter, events: Iterable[Fact]) -> Iterator[Fact]:
    """One missed deadline may take a stand-in several moves, such as a draw and a discard."""
    goes_on = None  # the turn and seat at which the same miss would
    for fact in events:
        if _is_miss(fact):
            told, goes_on = goes_on == (fact["turn"], fact["seat"]), (fact["turn"] + 1, fact["seat"])
            if told:
                continue
        elif goes_on and fact["type"] in presenter.move_facts and fact["seat"] != goes_on[1]:
            goes_on = None
        yield fact


def _sentences(presenter: Presenter, fact: Fact, names: Names) -> Iterator[tuple[str, str]]:
    match fact["type"]:
        case "match_ended":
            yield say(_("The match is over.")), "outcome"
        case "forfeit":
            yield say(_forfeit(fact["reason"]), player=names[fact["seat"]]), "outcome"
        case "stand_in":
            if fact["reason"] == TIMEOUT:
                sentence = _("Time ran out for %(player)s, so a stand-in moved instead.")
                yield say(sentence, player=names[fact["seat"]]), "outcome"
        case kind:
            if kind == "round_started":
                yield say(str(presenter.round_title), number=fact["round"]), "heading"
            manner = "private" if kind in presenter.private_facts else "outcome" if kind == "round_ended" else "public"
            yield from ((text, manner) for text in presenter.tell(fact, names))


def _forfeit(reason: str) -> str:
    return {
        "resigned": _("%(player)s resigned, and a stand-in took the seat."),
        "absent": _("%(player)s missed three turns in a row, and a stand-in took the seat."),
        "out_of_time": _("%(player)s used up all their time, and a stand-in took the seat."),
        "removed": _("%(player)s left, and a stand-in took the seat."),
    }[reason]
