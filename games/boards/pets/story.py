"""The facts of Pets as sentences."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation.text.wording import is_you, listed, say
from games.boards.pets.cards import CARDS
from games.boards.presenter import Names
from games.rules.contract import Fact
from games.rules.pets.cards import MOUSE_TRAP, NO_PETTING

PRIVATE = frozenset(
    {"dealt", "drew_card", "saw_top", "placed_card", "saw_hand", "saw_aside", "dug_card", "swapped_card"}
)
_SEATS = {"seat": "player", "target": "target", "other": "target", "loser": "loser", "starter": "player"}
_CARDS = ("card", "guess", "own", "gave", "got")


def tell(fact: Fact, names: Names) -> Iterator[str]:
    if fact["type"] == "showdown":
        yield say(_("The pile ran out, so everyone still in showed their card."))
        for name, card in zip(names, fact["hands"], strict=True):
            if card is not None:
                yield say(_("%(player)s showed %(card)s."), player=name, card=CARDS[card].tag)
    elif fact["type"] == "round_ended":
        yield verdict(fact, names)
    elif sentence := _sentence(fact, names):
        values: dict[str, object] = {"count": fact.get("depth")}
        values["cards"] = listed(CARDS[card].tag for card in fact.get("cards", ()))
        for field, value in fact.items():
            if field in _SEATS and value is not None:
                values[_SEATS[field]] = names[value]
            elif field in _CARDS and value is not None:
                values[field] = CARDS[value].tag
        yield say(sentence, you=values.get("player"), **values)


def verdict(fact: Fact, names: Names) -> str:
    if fact["reason"] == "last_in" and is_you(winner := names[fact["winners"][0]]):
        return say(_("%(you)s were the last one in and won the round."), you=winner)
    sentence = {
        "last_in": _("%(player)s was the last one in and won the round."),
        "highest": _("%(player)s won the round with the highest card."),
        "vacuum": _("The Royal Vacuum chased off the King Cat, and %(player)s won the round."),
        "face_up": _("The cards were tied, and %(player)s won the round with the highest face-up card."),
        "shared": _("The round was tied, and each of these players won a token: %(player)s."),
    }[fact["reason"]]
    return say(sentence, player=listed(names[seat] for seat in fact["winners"]))


def _sentence(fact: Fact, names: Names) -> str | None:
    if "seat" in fact and is_you(names[fact["seat"]]) and (sentence := _about_the_reader(fact)):
        return sentence
    if fact["type"] in PRIVATE:
        return _secret(fact)
    return _deed(fact) or _outcome(fact)


def _about_the_reader(fact: Fact) -> str | None:
    """The sentences that need more than a change of name to be said to the reader."""
    match fact:
        case {"type": "dealt"}:
            return _("%(you)s were dealt %(card)s.")
        case {"type": "played"} if fact["target"] == fact["seat"]:
            return _("%(you)s played %(card)s on your own hand.")
        case {"type": "shielded"}:
            return _("%(you)s are shielded until your next turn.")
        case {"type": "swapped"} if fact["card"] == NO_PETTING:
            return _("%(target)s had to swap the King Cat for your card.")
        case {"type": "knocked_out"}:
            return {
                "guess": _("The guess was right: %(you)s are out."),
                "duel": _("%(you)s lost the battle with %(cards)s and are out."),
                "king": _("%(you)s laid down the King Cat and are out."),
            }[fact["cause"]]
    return None


def _deed(fact: Fact) -> str | None:
    match fact:
        case {"type": "round_started"}:
            return _("The cards were dealt, with %(player)s to start.")
        case {"type": "played", "target": None}:
            return _("%(player)s played %(card)s.")
        case {"type": "played", "guess": None} if fact["target"] == fact["seat"]:
            return _("%(player)s played %(card)s on their own hand.")
        case {"type": "played", "guess": None}:
            return _("%(player)s played %(card)s on %(target)s.")
        case {"type": "played"}:
            return _("%(player)s played %(card)s and guessed that %(target)s held %(guess)s.")
        case {"type": "placed"}:
            return _("%(player)s put the top card back somewhere in the pile.")
        case {"type": "dug"}:
            return _("%(player)s looked at the set-aside card and may have taken it.")
        case {"type": "drew", "source": "aside"}:
            return _("The pile was empty, so %(player)s took the set-aside card.")
        case {"type": "discarded"}:
            return _("%(player)s had to lay down %(card)s.")
    return None


def _outcome(fact: Fact) -> str | None:
    match fact:
        case {"type": "fizzled"}:
            return {
                MOUSE_TRAP: _("The pile was empty, so nothing happened."),
                NO_PETTING: _("Nobody gave up the King Cat."),
            }.get(fact["card"], _("Every rival was shielded, so nothing happened."))
        case {"type": "guessed", "hit": False}:
            return _("The guess was wrong.")
        case {"type": "duelled", "loser": None}:
            return _("The two cards were equal, so both players stay in.")
        case {"type": "shielded"}:
            return _("%(player)s is shielded until their next turn.")
        case {"type": "juggled"}:
            return _("Everyone unshielded was dealt a new card.")
        case {"type": "swapped"} if fact["card"] == NO_PETTING:
            return _("%(target)s had to swap the King Cat for the card of %(player)s.")
        case {"type": "swapped"}:
            return _("%(player)s and %(target)s swapped cards.")
        case {"type": "knocked_out"}:
            return {
                "guess": _("The guess was right: %(player)s is out."),
                "duel": _("%(player)s lost the battle with %(cards)s and is out."),
                "king": _("%(player)s laid down the King Cat and is out."),
            }[fact["cause"]]
    return None


def _secret(fact: Fact) -> str:
    match fact:
        case {"type": "placed_card", "depth": 0}:
            return _("%(player)s left %(card)s on top of the pile.")
        case {"type": "placed_card", "depth": depth}:
            return ngettext(
                "%(player)s put %(card)s under %(count)s card.", "%(player)s put %(card)s under %(count)s cards.", depth
            )
        case {"type": "dug_card"}:
            return _("%(player)s swapped, and took %(card)s.") if fact["swapped"] else _("%(player)s kept %(card)s.")
    return {
        "dealt": _("%(player)s was dealt %(card)s."),
        "drew_card": _("%(player)s drew %(card)s."),
        "saw_top": _("%(player)s saw %(card)s on top of the pile."),
        "saw_hand": _("%(player)s, holding %(own)s, saw that %(target)s held %(card)s."),
        "saw_aside": _("%(player)s saw that the set-aside card was %(card)s."),
        "swapped_card": _("%(player)s gave %(gave)s and got %(got)s."),
    }[fact["type"]]
