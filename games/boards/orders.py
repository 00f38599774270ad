"""What a game supplies for its standing orders to be given on the board, in words and pictures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from django.http import QueryDict
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.translation import gettext as _

from foundation.db.sql import to_json
from games.orders.contract import Orders

if TYPE_CHECKING:
    from games.boards.presenter import Scene, Text


@dataclass(frozen=True)
class Rule:
    """One part of some orders: "8+ eels", a picture, "Withdraw"."""

    when: str
    picture: str  # safe HTML
    what: str


@dataclass(frozen=True)
class Plan:
    """Orders that one tap gives."""

    title: str
    orders: Orders

    @property
    def json(self) -> str:
        return to_json(self.orders)


@dataclass(frozen=True)
class Dial:
    """A row of numbers to pick one from. None stands for leaving it to the player."""

    name: str
    question: str
    choices: Sequence[int | None]
    chosen: int | None


@dataclass(frozen=True)
class Editor:
    """What the reader may choose from now."""

    plans: Sequence[Plan] = ()
    dials: Sequence[Dial] = ()
    own_form: Mapping[str, Any] | None = None  # for the game's own template
    round_is_done: bool = False  # for this seat, so that only orders for the whole match can play


@dataclass(frozen=True)
class OrdersPresenter:
    editor: Callable[["Scene", Any], Editor | None]  # given the orders in force, or None; None if none can be given
    read: Callable[[QueryDict, Mapping[str, Any]], dict[str, Any]]  # the dials or own form, and the view, as a body
    explain: Callable[[Any, "Scene"], list[Rule]]
    template: str = ""  # the game's own form
    reasons: Mapping[str, "Text"] = field(default_factory=dict)  # a sentence for each of its own reasons to stop


def ask_me(when: str) -> Rule:
    return Rule(when, format_html('<span class="ask-me">{}</span>', "?"), _("Wait for me"))


def drawing(file: str, name: str) -> str:
    return format_html('<svg><use href="{}#{}"/></svg>', static(file), name)


def span(least: int, most: int | None) -> str:
    """A range of numbers, as "4", "0–3" or "13+"."""
    if most is None:
        return f"{least}+"
    return str(least) if least == most else f"{least}–{most}"


def dial_in(form: QueryDict, name: str) -> int | None:
    try:
        return int(form.get(name, ""))
    except ValueError:
        return None
