"""What the Wriggle template draws, and what its form sends back."""

from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from foundation.text.wording import listed, signed
from games.boards.presenter import Scene, number_in
from games.boards.wriggle import story
from games.rules.contract import Action, Fact, Seat


def draw(scene: Scene) -> dict[str, Any]:
    view, bag = scene.view, scene.view["bag"]
    reveal = scene.latest("revealed", view["round"])
    return {
        "seats": [_seat(scene, seat, reveal) for seat in range(len(scene.names))],
        "pit": [slot < view["snakes"] for slot in range(max(view["limit"], view["snakes"]))],
        "snakes_to_go": max(view["limit"] - view["snakes"], 0),
        "bag": {"eels": story.eels(bag["eels"]), "snakes": story.snakes(bag["snakes"])},
        "at_risk": None if scene.seat is None else view["eels"][scene.seat],
        "counts": [action["count"] for action in scene.legal if action["count"]],
        "choice": None if view["chosen"] is None else story.describe({"count": view["chosen"]}, scene.names),
        "chosen_by_stand_in": scene.stand_in_moved_last(),
        "recap": _recap(scene),
    }


def read(form: QueryDict) -> Action:
    return {"type": "grab", "count": number_in(form, "count", _("Choose how many pieces to grab, or withdraw."))}


def _seat(scene: Scene, seat: Seat, reveal: Fact | None) -> dict[str, Any]:
    view, catch = scene.view, _catch(reveal, seat)
    outbreak = scene.latest("outbreak", view["round"])  # found only if an outbreak ended the match
    return {
        "score": view["scores"][seat],
        "at_risk": view["eels"][seat],
        "out": not view["in_round"][seat],
        "withdrew": not view["in_round"][seat] and not (outbreak and catch),
        "bust": outbreak and seat in outbreak["bust"],
        "has_chosen": view["has_chosen"][seat],
        "catch": catch,
    }


def _catch(reveal: Fact | None, seat: Seat) -> dict[str, Any] | None:
    hand = next((hand for hand in reveal["hands"] if hand["seat"] == seat), None) if reveal else None
    if not hand or not hand["count"]:
        return None
    return {
        "pieces": ["eel"] * hand["eels"] + ["snake"] * hand["snakes"],
        "words": listed((story.eels(hand["eels"]), story.snakes(hand["snakes"]))),
    }


def _recap(scene: Scene) -> dict[str, Any] | None:
    if not (ended := scene.latest("round_ended")):
        return None
    outbreak, reveal = scene.latest("outbreak", ended["round"]), scene.latest("revealed", ended["round"])
    bust = outbreak["bust"] if outbreak else ()
    rows = [
        {"name": name, "catch": _catch(reveal, seat), "bust": seat in bust, "gained": signed(ended["gained"][seat])}
        for seat, name in enumerate(scene.names)
    ]
    return {"fact": ended, "verdict": story.verdict(outbreak), "rows": rows}
