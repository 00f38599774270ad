"""What the Pets template draws."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation.text.wording import say
from games.boards.pets.cards import CARDS
from games.boards.pets.story import verdict
from games.boards.presenter import Scene
from games.rules.contract import Seat
from games.rules.pets.cards import AIMED_AT_RIVALS, CRYSTAL_BALL, GUESSES, KING
from games.rules.pets.knowledge import Note, notes, unseen


def draw(scene: Scene) -> dict[str, Any]:
    view = scene.view
    learned = [] if scene.seat is None else notes(scene.seat, scene.events)
    census = [{"card": card, "unseen": count} for card, count in zip(CARDS, unseen(view), strict=True)]
    playable = {action["card"] for action in scene.legal if action["type"] == "play"}
    return {
        "seats": [_seat(scene, seat, learned) for seat in range(len(scene.names))],
        "hand": [CARDS[card] for card in view["hand"]],
        "plays": [_play(scene, card) for card in view["hand"]] if playable else [],
        "guesses": [census[card] for card in GUESSES],
        "peek": None if view["peek"] is None else CARDS[view["peek"]],
        "depths": [action["depth"] for action in scene.legal if action["type"] == "place"],
        "census": census,
        "notes": [{"text": _recall(note, scene), "status": note.status} for note in reversed(learned)],
        "recap": _recap(scene),
    }


def _seat(scene: Scene, seat: Seat, learned: list[Note]) -> dict[str, Any]:
    view, own = scene.view, scene.view_from(seat)
    showdown = scene.latest("showdown", view["round"])
    shown = own["hand"] if own else []
    if showdown and showdown["hands"][seat] is not None:
        shown = [showdown["hands"][seat]]
    known = [CARDS[note.card] for note in learned if note.seat == seat and note.status == "holds"]
    return {
        "score": view["tokens"][seat],
        "tokens": [index < view["tokens"][seat] for index in range(view["tokens_needed"])],
        "out": view["out"][seat],
        "shielded": view["shielded"][seat],
        "played": [CARDS[card] for card in view["played"][seat]],
        "shown": [CARDS[card] for card in shown],
        "hidden": range(view["hand_sizes"][seat] - len(shown)),
        "known": known[-1] if known and not shown else None,
    }


def _play(scene: Scene, card: int) -> dict[str, Any]:
    targets = dict.fromkeys(action["target"] for action in scene.legal if action["card"] == card and "target" in action)
    return {
        "card": CARDS[card],
        "targets": [{"seat": seat, "name": scene.names[seat], "is_me": seat == scene.seat} for seat in targets],
        "needs_guess": card == CRYSTAL_BALL and bool(targets),
        "wasted": card in AIMED_AT_RIVALS and not targets,
        "fatal": card == KING,
    }


def _recall(note: Note, scene: Scene) -> str:
    card = CARDS[note.card].tag
    if note.seat is not None:
        return say(_("%(card)s in the hand of %(player)s"), card=card, player=scene.names[note.seat])
    if note.place == "aside":
        return say(_("%(card)s set aside"), card=card)
    if not note.depth:
        return say(_("%(card)s on top of the pile"), card=card)
    sentence = ngettext(
        "%(card)s in the pile, under %(count)s card", "%(card)s in the pile, under %(count)s cards", note.depth
    )
    return say(sentence, card=card, count=note.depth)


def _recap(scene: Scene) -> dict[str, Any] | None:
    if not (ended := scene.latest("round_ended")):
        return None
    showdown = scene.latest("showdown", ended["round"])
    hands = enumerate(showdown["hands"] if showdown else ())
    return {
        "fact": ended,
        "verdict": verdict(ended, scene.names),
        "shown": [
            {"name": scene.names[seat], "card": CARDS[card], "won": seat in ended["winners"]}
            for seat, card in hands
            if card is not None
        ],
    }
