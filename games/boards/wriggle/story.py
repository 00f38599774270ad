"""The facts and actions of Wriggle as sentences."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation.text.wording import say
from games.boards.presenter import Names
from games.rules.contract import Action, Fact


def eels(count: int) -> str:
    return ngettext("%(count)s eel", "%(count)s eels", count) % {"count": count}


def snakes(count: int) -> str:
    return ngettext("%(count)s snake", "%(count)s snakes", count) % {"count": count}


def tell(fact: Fact, names: Names) -> Iterator[str]:
    match fact["type"]:
        case "round_started":
            yield say(_("The bag is full and everyone is in."))
        case "chose_count":
            yield say(_choice(fact["count"]), player=names[fact["seat"]], count=fact["count"])
        case "revealed":
            yield from (_catch(hand, names) for hand in fact["hands"] if hand["count"])
        case "withdrew" | "bust" | "escaped":
            yield say(_fate(fact["type"]), player=names[fact["seat"]], eels=eels(fact["eels"]), score=fact.get("score"))
        case "outbreak":
            yield verdict(fact)
        case "round_ended" if fact["reason"] == "all_withdrew":
            yield verdict(None)


def verdict(outbreak: Fact | None) -> str:
    if outbreak is None:
        return say(_("Everyone withdrew, so the round ended safely."))
    sentence = _("Outbreak! There were %(snakes)s out, and the limit is %(limit)s.")
    return say(sentence, snakes=snakes(outbreak["snakes"]), limit=outbreak["limit"])


def describe(action: Action, names: Names) -> str:
    if not (count := action["count"]):
        return say(_("Withdraw and bank my eels"))
    return say(ngettext("Grab %(count)s piece", "Grab %(count)s pieces", count), count=count)


def _choice(count: int) -> str:
    if not count:
        return _("%(player)s chose to withdraw.")
    return ngettext("%(player)s reached for %(count)s piece.", "%(player)s reached for %(count)s pieces.", count)


def _catch(hand: Fact, names: Names) -> str:
    if hand["eels"] and hand["snakes"]:
        sentence = _("%(player)s pulled out %(eels)s and %(snakes)s.")
    elif hand["eels"]:
        sentence = _("%(player)s pulled out %(eels)s.")
    elif hand["snakes"]:
        sentence = _("%(player)s pulled out %(snakes)s.")
    else:
        sentence = _("%(player)s found the bag empty.")
    return say(sentence, player=names[hand["seat"]], eels=eels(hand["eels"]), snakes=snakes(hand["snakes"]))


def _fate(kind: str) -> str:
    return {
        "withdrew": _("%(player)s withdrew and banked %(eels)s, for a total of %(score)s."),
        "bust": _("%(player)s had the fullest hand, went bust and lost %(eels)s."),
        "escaped": _("%(player)s escaped and banked %(eels)s, for a total of %(score)s."),
    }[kind]
