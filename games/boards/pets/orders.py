"""The standing order of Pets in words and pictures. `games/boards/pets_orders.html` is its form."""

from dataclasses import replace
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.text.wording import listed
from games.boards.orders import Editor, OrdersPresenter, Rule, ask_me
from games.boards.pets import moves
from games.boards.pets.cards import CARDS
from games.boards.presenter import Scene
from games.orders import pets
from games.orders.pets import PetsOrders
from games.rules.contract import View
from games.rules.pets.cards import AIMED_AT_RIVALS, CHARMER, CRYSTAL_BALL, KING, NO_PETTING, RABBIT, SWAP

# Draws that would make the play a blunder: a duel with a low card, laying the King, or giving a high card away.
_RISKY_DRAWS = {RABBIT: (0, 1, 2, 3), CHARMER: (KING,), SWAP: (NO_PETTING, KING)}


def editor(scene: Scene, in_force: PetsOrders | None) -> Editor | None:
    """None in the reader's own turn, when they are out, and for the King, which nobody means to play."""
    view = scene.view
    if view["mover"] == scene.seat or view["hand"] in ([], [KING]):
        return None
    [card] = view["hand"]
    targets = []
    for seat, name in enumerate(scene.names):  # a shield ends before the reader's next turn
        is_me = seat == scene.seat
        if not view["out"][seat] and (card == CHARMER or (card in AIMED_AT_RIVALS and not is_me)):
            targets.append({"seat": seat, "name": name, "is_me": is_me})
    return Editor(
        own_form={
            "card": CARDS[card],
            "targets": targets,
            "needs_guess": card == CRYSTAL_BALL,
            "chosen": in_force.action if in_force else {},
            "unless_drawn": in_force.unless_drawn if in_force else _RISKY_DRAWS.get(card, ()),
        }
    )


def read(form: QueryDict, view: View) -> dict[str, Any]:
    ticked = form.getlist("unless_drawn")
    return {"action": moves.read(form), "unless_drawn": [card.number for card in CARDS if str(card.number) in ticked]}


def explain(orders: PetsOrders, scene: Scene) -> list[Rule]:
    action = dict(orders.action)
    rules = [Rule(_("At my next turn"), CARDS[orders.action["card"]].mini, moves.describe(action, scene.names))]
    if orders.unless_drawn:
        numbers = sorted(set(orders.unless_drawn))
        when = _("But if I draw %(cards)s") % {"cards": ", ".join(map(str, numbers))}
        rules.append(replace(ask_me(when), picture=listed((CARDS[number].mini for number in numbers), "")))
    return rules


ORDERS = OrdersPresenter(
    editor,
    read,
    explain,
    template="games/boards/pets_orders.html",
    reasons={
        pets.NOT_HELD: gettext_lazy("Your orders stopped, because you no longer held that card."),
        pets.DREW: gettext_lazy("Your orders stopped, because you drew a card that you wanted to think about."),
        pets.SHOWN: gettext_lazy("Your orders stopped, because you were shown or given a card."),
        pets.KNOCKED_OUT: gettext_lazy("Your orders stopped, because you were knocked out."),
    },
)
