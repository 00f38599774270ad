"""Playing cards in words. `games/boards/kaeng_card.html` draws one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from django.utils.html import format_html
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from foundation.text.wording import listed

_SUITS = {
    "C": ("♣", _("%(rank)s of clubs")),
    "D": ("♦", _("%(rank)s of diamonds")),
    "H": ("♥", _("%(rank)s of hearts")),
    "S": ("♠", _("%(rank)s of spades")),
}
_RANKS = {
    "A": pgettext_lazy("playing card", "Ace"),
    "J": pgettext_lazy("playing card", "Jack"),
    "Q": pgettext_lazy("playing card", "Queen"),
    "K": pgettext_lazy("playing card", "King"),
}
_AS_TEXT = "\N{VARIATION SELECTOR-15}"  # or phones draw the suit as an emoji
SPECIALS = {
    "straight_flush": _("Straight flush"),
    "four_of_a_kind": _("Four of a kind"),
    "full_house": _("Full house"),
    "flush": _("Flush"),
    "straight": _("Straight"),
    "three_of_a_kind": _("Three of a kind"),
}


@dataclass(frozen=True)
class Card:
    code: str  # as the rules write it: "TH"

    @property
    def rank(self) -> str:
        return self.code[0].replace("T", "10")

    @property
    def suit(self) -> str:
        return self.code[1]

    @property
    def name(self) -> str:
        return _SUITS[self.suit][1] % {"rank": _RANKS.get(self.rank, self.rank)}


def tags(codes: Iterable[str]) -> str:
    """Cards as they stand in a sentence."""
    language = get_language()
    return listed((_tag(Card(code), language) for code in codes), " ")


@cache  # a late board shows hundreds
def _tag(card: Card, language: str) -> str:
    face = card.rank + _SUITS[card.suit][0] + _AS_TEXT
    return format_html(
        '<span class="card-tag suit-{}" role="img" aria-label="{}">{}</span>', card.suit, card.name, face
    )
