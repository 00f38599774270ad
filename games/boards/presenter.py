"""What a game supplies to be played on the site, and what it is given to draw from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from django.http import QueryDict
from django.templatetags.static import static
from django.utils.translation import gettext, gettext_lazy

from foundation.link_previews import SITE_PICTURE
from games.boards.orders import OrdersPresenter
from games.rules.contract import Action, Fact, Options, Seat, View

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

Text: TypeAlias = "_StrOrPromise"
Names = Sequence[str]  # by seat, as safe HTML; the reader's own is "You"
_ROUND_TITLE = gettext_lazy("Round %(number)s")


class Unreadable(ValueError):
    """A move form was sent half filled in. The message, translated, says what is missing."""


@dataclass(frozen=True)
class Scene:
    """One moment of a match, as one seat or a spectator knows it."""

    names: Names
    seat: Seat | None
    view: View
    events: Sequence[Fact]  # all that were witnessed, oldest first
    legal: Sequence[Action] = ()
    since: int = 0  # the first turn that is news to the reader
    open_views: Sequence[View] = ()  # every seat's, in a replay with all cards shown

    def view_from(self, seat: Seat) -> View | None:
        """The seat's own view, or None if the reader may not see it."""
        if self.open_views:
            return self.open_views[seat]
        return self.view if seat == self.seat else None

    def latest(self, kind: str, round: int | None = None) -> Fact | None:
        found = (fact for fact in reversed(self.events) if fact["type"] == kind and round in (None, fact["round"]))
        return next(found, None)

    def stand_in_moved_last(self) -> bool:
        """Whether a stand-in moved for the reader in the latest turn."""
        for fact in reversed(self.events):
            if fact["turn"] < self.events[-1]["turn"]:
                break
            if fact["type"] == "stand_in" and fact["seat"] == self.seat:
                return True
        return False


@dataclass(frozen=True)
class OptionWords:
    label: Text
    help: Text


def _no_warning(scene: Scene, action: Action) -> None:
    return None


@dataclass(frozen=True)
class Presenter:
    name: Text
    blurb: Text
    score_label: Text
    options: Mapping[str, OptionWords]
    template: str  # extends games/boards/table.html
    draw: Callable[[Scene], dict[str, Any]]  # the template's context; `seats` is a list by seat
    tell: Callable[[Fact, Names], Iterable[str]]  # a fact as whole sentences, maybe none
    read: Callable[[QueryDict], Action]  # the action that a move form spells; may raise Unreadable
    describe: Callable[[Action, Names], str]  # an action as an instruction: "Grab 3 pieces"
    move_facts: frozenset[str]  # the facts that say a seat has moved
    warn: Callable[[Scene, Action], str | None] = _no_warning  # why an action needs confirming
    private_facts: frozenset[str] = frozenset()  # marked in the story as seen by one seat only
    choice_facts: frozenset[str] = frozenset()  # other facts that tell what a seat chose
    follow_up_facts: frozenset[str] = frozenset()  # moves that finish the one before, on the same clock
    stylesheet: str = ""  # a static file
    cover: str = "site/icon.svg"  # a static picture, best 320 by 140
    preview_picture: str = SITE_PICTURE  # for links in chat; see LinkPreview
    round_title: Text = _ROUND_TITLE
    orders: OrdersPresenter | None = None  # if the catalogue gives the game standing orders

    @property
    def cover_url(self) -> str:
        return static(self.cover)

    def describe_options(self, options: Options) -> list[tuple[str, str]]:
        """A label and a value in words for each option that is set."""
        return [(str(words.label), _in_words(options[name])) for name, words in self.options.items() if name in options]


def number_in(form: QueryDict, field: str, missing: str) -> int:
    try:
        return int(form.get(field, ""))
    except ValueError:
        raise Unreadable(missing) from None


def _in_words(value: int | bool) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return str(value)
