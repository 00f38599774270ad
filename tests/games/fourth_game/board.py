"""A game of the site's own would mark each of these texts for translation."""

from foundation.text.wording import say
from games.boards.presenter import OptionWords, Presenter


def tell(fact, names):
    match fact:
        case {"type": "dealt", "card": card}:
            yield say("You were dealt a %(card)s.", card=card)
        case {"type": "chose", "seat": seat}:
            yield say("%(player)s chose.", player=names[seat])
        case {"type": "round_ended", "winner": None}:
            yield say("Everyone folded.")
        case {"type": "round_ended", "winner": seat}:
            yield say("%(player)s had the highest card.", player=names[seat])


PRESENTER = Presenter(
    name="High Card",
    blurb="Stay if you think that your card is the highest.",
    score_label="Points",
    options={"rounds": OptionWords("Cards each", "One card is dealt in each round.")},
    template="games/boards/highcard.html",
    draw=lambda scene: {"seats": [{"score": score} for score in scene.view["scores"]]},
    tell=tell,
    read=lambda form: {"type": form.get("type")},
    describe=lambda action, names: action["type"].title(),
    move_facts=frozenset({"chose"}),
    private_facts=frozenset({"dealt"}),
)
