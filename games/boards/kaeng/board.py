"""What the Kaeng template draws."""

from typing import Any

from foundation.text.wording import signed
from games.boards.kaeng import story
from games.boards.kaeng.cards import SPECIALS, Card, tags
from games.boards.presenter import Scene
from games.rules.contract import Seat


def draw(scene: Scene) -> dict[str, Any]:
    view = scene.view
    layable = {card for action in scene.legal for card in action.get("cards", ())}
    drawn = scene.latest("drew_card") if view["discard_due"] and view["mover"] == scene.seat else None
    return {
        "counter_clockwise": True,
        "seats": [_seat(scene, seat) for seat in range(len(scene.names))],
        "hand": [
            {"card": Card(code), "layable": code in layable, "new": drawn and drawn["card"] == code}
            for code in view["hand"]
        ],
        "may": {action["type"]: True for action in scene.legal},
        "top": [Card(code) for code in view["discards"][-1]["cards"]] if view["discards"] else [],
        "discards": [{"name": scene.names[laid["seat"]], "cards": tags(laid["cards"])} for laid in view["discards"]],
        "recap": _recap(scene),
    }


def _seat(scene: Scene, seat: Seat) -> dict[str, Any]:
    view, own = scene.view, scene.view_from(seat)
    showdown = scene.latest("showdown", view["round"])
    shown, total = (own["hand"], own["total"]) if own and scene.open_views else ([], None)
    if showdown:
        shown, total = showdown["hands"][seat], showdown["totals"][seat]
    laid = [laid["cards"] for laid in view["discards"] if laid["seat"] == seat]
    return {
        "score": signed(view["scores"][seat]),
        "shown": tags(shown),
        "total": total,
        "hidden": range(view["hand_sizes"][seat] - len(shown)),
        "last_laid": tags(laid[-1]) if laid else "",
    }


def _recap(scene: Scene) -> dict[str, Any] | None:
    ended, showdown = scene.latest("round_ended"), scene.latest("showdown")
    if not ended or not showdown:
        return None
    rows = [
        {
            "name": name,
            "cards": tags(showdown["hands"][seat]),
            "total": showdown["totals"][seat],
            "special": SPECIALS.get(showdown["specials"][seat]),
            "called": seat == ended["caller"],
            "won": seat in ended["winners"],
            "change": signed(ended["changes"][seat]),
        }
        for seat, name in enumerate(scene.names)
    ]
    payments = list(story.payments(ended, scene.names))
    return {"fact": ended, "verdict": story.verdict(ended, scene.names), "rows": rows, "payments": payments}
