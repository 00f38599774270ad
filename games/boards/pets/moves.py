"""From the Pets form to an action, and back into words."""

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation.text.wording import is_you, say
from games.boards.pets.cards import CARDS
from games.boards.presenter import Names, Scene, number_in
from games.rules.contract import Action, Seat
from games.rules.pets.cards import CHARMER, KING, RABBIT
from games.rules.pets.knowledge import notes, unseen


def read(form: QueryDict) -> Action:
    kind = form.get("type")
    if kind == "place":
        return {"type": kind, "depth": number_in(form, "depth", _("Choose where to put the card."))}
    if kind != "play":
        return {"type": kind}
    missing = _("Choose a card, then its target and your guess if it needs them.")
    return {"type": kind} | {
        field: number_in(form, field, missing) for field in ("card", "target", "guess") if field in form
    }


def describe(action: Action, names: Names) -> str:
    match action:
        case {"card": card, "target": target, "guess": guess}:
            sentence = _("Play %(card)s on %(target)s, guessing %(guess)s")
            return say(sentence, card=CARDS[card].tag, target=names[target], guess=CARDS[guess].tag)
        case {"card": card, "target": target} if is_you(names[target]):
            return say(_("Play %(card)s on your own hand"), card=CARDS[card].tag)
        case {"card": card, "target": target}:
            return say(_("Play %(card)s on %(target)s"), card=CARDS[card].tag, target=names[target])
        case {"card": card}:
            return say(_("Play %(card)s"), card=CARDS[card].tag)
        case {"depth": 0}:
            return say(_("Leave it on top"))
        case {"depth": depth}:
            return say(ngettext("Put it under %(count)s card", "Put it under %(count)s cards", depth), count=depth)
    return say(_("Swap for the set-aside card") if action["type"] == "swap" else _("Keep my card"))


def warn(scene: Scene, action: Action) -> str | None:
    """Warn of a play that, on what the seat knows, is sure to knock it out."""
    if action["type"] != "play":
        return None
    card, target = action["card"], action.get("target")
    kept = sum(scene.view["hand"]) - card
    if card == KING or (card == CHARMER and target == scene.seat and kept == KING):
        return _("This lays down your King Cat, which knocks you out of the round.")
    if card == RABBIT and target is not None and kept < _lowest_possible(scene, target):
        return _("Your other card is sure to be the lower one, which knocks you out of the round.")
    return None


def _lowest_possible(scene: Scene, rival: Seat) -> int:
    known = [note.card for note in notes(scene.seat, scene.events) if note.seat == rival and note.status == "holds"]
    return min(known or [card for card, copies in enumerate(unseen(scene.view)) if copies])
