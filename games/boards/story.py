"""A match told in sentences, and the point from which they are new to the reader."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from foundation.text.wording import is_you, say
from games.boards.presenter import Names, Presenter, Scene
from games.referee.history import TIMEOUT
from games.rules.contract import Fact, Seat

EARLIER_FACTS = 60  # keeps the page small, however long the match


@dataclass(frozen=True)
class StoryLine:
    key: str  # the same from one update of the page to the next
    text: str
    kind: str  # heading, public, private or outcome


@dataclass(frozen=True)
class Story:
    news: list[StoryLine]
    earlier: list[StoryLine]
    is_abridged: bool


def story_of(presenter: Presenter, scene: Scene, *, whole: bool = False) -> Story:
    narrator = Narrator(presenter, scene.events, scene.names)
    earlier = [fact for fact in scene.events if fact["turn"] < scene.since]
    news = scene.events[len(earlier) :]
    is_abridged = not whole and len(earlier) > EARLIER_FACTS
    if is_abridged:
        earlier = earlier[-EARLIER_FACTS:]
    return Story(narrator.lines_of(news), narrator.lines_of(earlier), is_abridged)


def last_move(
    presenter: Presenter, events: Sequence[Fact], seat: Seat, *, to_move: bool, ordered: Collection[int] = ()
) -> int:
    """The turn of the last move made in person, or 0. A visit still going on, as after a draw, does not count.

    `ordered` are the turns that standing orders played.
    """
    moves = [(fact["turn"], fact["seat"]) for fact in events if fact["type"] in presenter.move_facts]
    by_stand_ins = {(fact["turn"], fact["seat"]) for fact in events if fact["type"] == "stand_in"}
    own = [turn for turn, mover in moves if mover == seat and (turn, mover) not in by_stand_ins]
    own = [turn for turn in own if turn not in ordered]
    if to_move:
        others_moved = max((turn for turn, mover in moves if mover != seat), default=0)
        own = [turn for turn in own if turn <= others_moved]
    return max(own, default=0)


class Narrator:
    """Reads all of the events first, because how one is told can depend on the others."""

    def __init__(self, presenter: Presenter, events: Sequence[Fact], names: Names) -> None:
        self.presenter, self.names = presenter, names
        self.stand_ins: defaultdict[int, set[Seat]] = defaultdict(set)  # by turn
        self.follow_up_turns: set[int] = set()
        self.forfeit_turns: list[int] = []
        for fact in events:
            if fact["type"] == "stand_in":
                self.stand_ins[fact["turn"]].add(fact["seat"])
            elif fact["type"] == "forfeit":
                self.forfeit_turns.append(fact["turn"])
            elif fact["type"] in presenter.follow_up_facts:
                self.follow_up_turns.add(fact["turn"])

    def lines_of(self, events: Sequence[Fact]) -> list[StoryLine]:
        lines, told = [], Counter[int]()
        for fact in events:
            for text, kind in self._sentences(fact):
                told[fact["turn"]] += 1
                lines.append(StoryLine(f"line-{fact['turn']}-{told[fact['turn']]}", text, kind))
        return lines

    def _sentences(self, fact: Fact) -> Iterator[tuple[str, str]]:
        match fact["type"]:
            case "match_ended":
                yield say(_("The match is over.")), "outcome"
            case "forfeit":
                yield say(_forfeit(fact["reason"]), player=self.names[fact["seat"]]), "outcome"
                if self._players_left_after(fact["turn"]) > 1:
                    yield say(_("A stand-in took the seat.")), "outcome"
            case "stand_in":
                if self._is_new_miss(fact):
                    sentence = _("Time ran out for %(player)s, so a stand-in moved instead.")
                    yield say(sentence, player=self.names[fact["seat"]]), "outcome"
            case _:
                if fact["type"] == "round_started":
                    yield say(str(self.presenter.round_title), number=fact["round"]), "heading"
                for text in self.presenter.tell(fact, self._names_in(fact)):
                    yield text, self._kind_of(fact)

    def _players_left_after(self, turn: int) -> int:
        return len(self.names) - sum(forfeited <= turn for forfeited in self.forfeit_turns)

    def _is_new_miss(self, fact: Fact) -> bool:
        """Whether this starts a new missed turn. One miss may take a stand-in two moves, such as draw and discard."""
        turn = fact["turn"]
        finishes_own_move = turn in self.follow_up_turns and fact["seat"] in self.stand_ins[turn - 1]
        return fact["reason"] == TIMEOUT and not finishes_own_move

    def _names_in(self, fact: Fact) -> Names:
        """The names to tell a fact with. A stand-in's choice is told as the stand-in's, not the player's."""
        names = list(self.names)
        if fact["type"] in self.presenter.move_facts or fact["type"] in self.presenter.choice_facts:
            for seat in self.stand_ins[fact["turn"]]:
                names[seat] = _stand_in_for(names[seat])
        return names

    def _kind_of(self, fact: Fact) -> str:
        if fact["type"] in self.presenter.private_facts:
            return "private"
        return "outcome" if fact["type"] == "round_ended" else "public"


def _stand_in_for(name: str) -> str:
    if is_you(name):
        return say(_("Your stand-in"))
    return say(_("The stand-in for %(player)s"), player=name)


def _forfeit(reason: str) -> str:
    return {
        "resigned": _("%(player)s resigned."),
        "absent": _("%(player)s missed three turns in a row and forfeited the match."),
        "out_of_time": _("%(player)s emptied the time bank and forfeited the match."),
        "removed": _("%(player)s forfeited the match by leaving or being removed."),
    }[reason]
