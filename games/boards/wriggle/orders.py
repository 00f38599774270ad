"""Wriggle's standing orders in words and pictures."""

from itertools import groupby
from typing import Any

from django.http import QueryDict
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.boards.orders import Dial, Editor, OrdersPresenter, Plan, Rule, ask_me, dial_in, drawing, span
from games.boards.presenter import Scene, Unreadable
from games.orders.wriggle import WriggleGrabRow, WriggleOrders
from games.rules.contract import View

ART = "games/boards/wriggle.svg"


def editor(scene: Scene, in_force: WriggleOrders | None) -> Editor:
    assert scene.seat is not None
    view = scene.view
    most, half = view["most"], view["most"] // 2
    steady = _orders(view, (most - 1, half, 1), bank_at=8)
    chosen = in_force or steady
    dials = []
    for name, (least, highest) in _stretches(view).items():
        question = _("Pieces to grab with %(snakes)s (0 withdraws)") % {"snakes": _snakes(least, highest)}
        dials.append(Dial(name, question, (*range(most + 1), None), chosen.count_for(least)))
    dials.append(Dial("bank_at", _("Withdraw with this many eels at risk"), (3, 5, 8, 12, 16, None), chosen.bank_at))
    return Editor(
        plans=[
            Plan(_("Careful"), _orders(view, (half, 1, 0), bank_at=5)),
            Plan(_("Steady"), steady),
            Plan(_("Bold"), _orders(view, (most, most - 1, 1), bank_at=12)),
        ],
        dials=dials,
        round_is_done=not view["in_round"][scene.seat] or view["chosen"] == 0,
    )


def read(form: QueryDict, view: View) -> dict[str, Any]:
    grabs = []
    has_gap = False
    for name, (_least, highest) in _stretches(view).items():
        count = dial_in(form, name)
        if count is None:
            has_gap = True
        elif has_gap:  # a row covers every smaller number of snakes too
            raise Unreadable(_("Orders that wait for you with few snakes must wait for you with more snakes too."))
        else:
            grabs.append({"up_to_snakes": highest, "count": count})
    bank_at = dial_in(form, "bank_at")
    if not grabs and bank_at is None:
        raise Unreadable(_("Choose at least one thing for your orders to do."))
    return {"grabs": grabs, "bank_at": bank_at}


def explain(orders: WriggleOrders, scene: Scene) -> list[Rule]:
    rules = []
    for count, alike in groupby(range(scene.view["limit"]), key=orders.count_for):
        snakes = list(alike)
        when = _snakes(snakes[0], snakes[-1])
        if count is None:
            rules.append(ask_me(when))
        elif count == 0:
            rules.append(Rule(when, drawing(ART, "hand"), _withdraw()))
        else:
            fist = format_html("{}<b>×{}</b>", drawing(ART, "fist"), count)
            rules.append(Rule(when, fist, _("Grab %(count)s") % {"count": count}))
    if orders.bank_at is not None:
        when = _("But with %(range)s eels") % {"range": span(orders.bank_at, None)}
        rules.append(Rule(when, drawing(ART, "eel"), _withdraw()))
    return rules


def _withdraw() -> str:
    return _("Withdraw and bank")


def _stretches(view: View) -> dict[str, tuple[int, int]]:
    """The numbers of snakes that the centre can hold, in thirds. A limit of 2 has only two."""
    limit = view["limit"]
    stretches = {}
    for third, name in enumerate(("few", "some", "many")):
        least, highest = third * limit // 3, (third + 1) * limit // 3 - 1
        if least <= highest:
            stretches[name] = (least, highest)
    return stretches


def _orders(view: View, counts: tuple[int, int, int], bank_at: int) -> WriggleOrders:
    rows = []
    for (_least, highest), count in zip(_stretches(view).values(), counts, strict=False):
        rows.append(WriggleGrabRow(highest, count))
    return WriggleOrders(grabs=tuple(rows), bank_at=bank_at)


def _snakes(least: int, most: int) -> str:
    return ngettext("%(range)s snake", "%(range)s snakes", most if least == most else 2) % {"range": span(least, most)}


ORDERS = OrdersPresenter(editor, read, explain)
