"""From the Kaeng form to an action, and back into words."""

from django.http import QueryDict
from django.utils.translation import gettext as _

from foundation.text.wording import say
from games.boards.kaeng.cards import tags
from games.boards.presenter import Names, Scene, Unreadable
from games.rules.contract import Action


def read(form: QueryDict) -> Action:
    kind, cards = form.get("type"), form.getlist("cards")
    if kind not in ("discard", "flow"):
        return {"type": kind}
    if len({card[:1] for card in cards}) != 1:
        raise Unreadable(_("Choose one or more cards, all of the same rank."))
    return {"type": kind, "cards": cards}


def describe(action: Action, names: Names) -> str:
    sentence = {
        "draw": _("Draw a card"),
        "discard": _("Discard %(cards)s"),
        "flow": _("Flow %(cards)s"),
        "call": _("Call “Kaeng!”"),
    }[action["type"]]
    return say(sentence, cards=tags(action.get("cards", ())))


def warn(scene: Scene, action: Action) -> str | None:
    if action["type"] != "call":
        return None
    return _(
        "Calling ends the deal. Your hand is worth %(total)s: if nobody is lower you take the pot of %(pot)s, "
        "and otherwise you pay that much."
    ) % {"total": scene.view["total"], "pot": scene.view["pot"]}
