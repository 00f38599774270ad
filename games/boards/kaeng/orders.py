"""Kaeng's standing orders in words and pictures."""

from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.boards.kaeng.cards import tags
from games.boards.orders import Dial, Editor, OrdersPresenter, Plan, Rule, ask_me, dial_in, drawing, span
from games.boards.presenter import Scene, Unreadable
from games.orders.kaeng import KaengOrders
from games.rules.contract import View

USUAL = KaengOrders(shed_above=12, call_at=5)


def editor(scene: Scene, in_force: KaengOrders | None) -> Editor:
    chosen = in_force or USUAL
    return Editor(
        plans=[
            Plan(_("Shed my high cards"), KaengOrders(shed_above=12)),
            Plan(_("Shed, and call when very low"), USUAL),
            Plan(_("Shed, then call without asking me"), KaengOrders(shed_above=8, call_at=8)),
        ],
        dials=[
            Dial("shed_above", _("Shed while my total is above"), (5, 8, 12, 16, 20, None), chosen.shed_above),
            Dial("call_at", _("Call with this total or less"), (3, 5, 8, 12, 16, None), chosen.call_at),
        ],
    )


def read(form: QueryDict, view: View) -> dict[str, Any]:
    shed_above, call_at = dial_in(form, "shed_above"), dial_in(form, "call_at")
    if shed_above is None and call_at is None:
        raise Unreadable(_("Choose at least one thing for your orders to do."))
    return {"shed_above": shed_above, "call_at": call_at}


def explain(orders: KaengOrders, scene: Scene) -> list[Rule]:
    """From the lowest totals to the highest."""
    rules = []
    lowest = 1
    if orders.call_at:
        rules.append(Rule(_totals(1, orders.call_at), drawing("games/boards/kaeng.svg", "chips"), _("Call “Kaeng!”")))
        lowest = orders.call_at + 1
    if orders.shed_above is None or orders.shed_above >= lowest:
        rules.append(ask_me(_totals(lowest, orders.shed_above)))
    if orders.shed_above is not None:
        totals = _totals(max(lowest, orders.shed_above + 1), None)
        rules.append(Rule(totals, tags(["KH", "KS"]), _("Flow, or draw and lay the most points")))
    return rules


def _totals(least: int, most: int | None) -> str:
    return _("Total %(range)s") % {"range": span(least, most)}


ORDERS = OrdersPresenter(editor, read, explain)
