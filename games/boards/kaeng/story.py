"""The facts of Kaeng as sentences."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation.text.wording import is_you, listed, say, you
from games.boards.kaeng.cards import tags
from games.boards.presenter import Names
from games.rules.contract import Fact


def tell(fact: Fact, names: Names) -> Iterator[str]:
    if fact["type"] == "round_started":
        sentence = _("The cards were dealt, with %(chips)s in the pot and %(player)s to start.")
        yield say(sentence, chips=_chips(fact["pot"]), player=names[fact["starter"]])
    elif fact["type"] == "showdown":
        for name, hand, total in zip(names, fact["hands"], fact["totals"], strict=True):
            if hand:
                yield say(
                    _("%(player)s showed %(cards)s, worth %(total)s."), player=name, cards=tags(hand), total=total
                )
    elif fact["type"] == "round_ended":
        yield verdict(fact, names)
        yield from payments(fact, names)
    elif fact["type"] == "dealt" and is_you(names[fact["seat"]]):
        yield say(_("%(you)s were dealt %(cards)s."), you=you(), cards=tags(fact["cards"]))
    elif deed := _deed(fact["type"]):
        cards = [fact["card"]] if "card" in fact else fact.get("cards", ())
        yield say(deed, player=names[fact["seat"]], cards=tags(cards))


def verdict(ended: Fact, names: Names) -> str:
    sentence = {
        "call": _("The call stood: nobody was lower than %(caller)s."),
        "failed_call": _("The call failed: the lowest hand belonged to %(winners)s."),
        "knock": _("%(winners)s had no cards left and won at once."),
        "stock_empty": _("The stock ran out, and the lowest hand belonged to %(winners)s."),
        "special_hand": _("The best special hand was dealt to %(winners)s."),
    }[ended["reason"]]
    caller = "" if ended["caller"] is None else names[ended["caller"]]
    return say(sentence, caller=caller, winners=listed(names[seat] for seat in ended["winners"]))


def payments(ended: Fact, names: Names) -> Iterator[str]:
    for share in ended["pot_shares"]:
        yield say(
            _("%(player)s took %(chips)s from the pot."), player=names[share["seat"]], chips=_chips(share["chips"])
        )
    for share in ended["penalty_shares"]:
        sentence = _("%(caller)s paid %(chips)s to %(player)s.")
        yield say(sentence, caller=names[ended["caller"]], player=names[share["seat"]], chips=_chips(share["chips"]))


def _chips(count: int) -> str:
    return ngettext("%(count)s chip", "%(count)s chips", count) % {"count": count}


def _deed(kind: str) -> str | None:
    match kind:
        case "dealt":
            return _("%(player)s was dealt %(cards)s.")
        case "drew_card":
            return _("%(player)s drew %(cards)s.")
        case "discarded":
            return _("%(player)s discarded %(cards)s after drawing.")
        case "flowed":
            return _("%(player)s flowed %(cards)s without drawing.")
        case "called":
            return _("%(player)s called “Kaeng!”")
    return None
