"""Power Hungry Pets on the site."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.boards.pets import board, moves, orders, story
from games.boards.presenter import OptionWords, Presenter

PRESENTER = Presenter(
    name=_("Power Hungry Pets"),
    blurb=_("Hold one secret card, work out everyone else's, and be the last pet standing."),
    score_label=pgettext_lazy("rounds won", "Tokens"),
    options={
        "tokens": OptionWords(
            _("Tokens to win"), _("Each round won earns a token. Usually 3 for two or three players, and 2 for more.")
        )
    },
    template="games/boards/pets.html",
    stylesheet="games/boards/pets.css",
    cover="games/boards/pets-cover.svg",
    preview_picture="games/boards/pets-preview.png",
    draw=board.draw,
    tell=story.tell,
    read=moves.read,
    describe=moves.describe,
    move_facts=frozenset({"played", "placed", "dug"}),
    choice_facts=frozenset({"placed_card", "dug_card"}),
    follow_up_facts=frozenset({"placed", "dug"}),
    warn=moves.warn,
    orders=orders.ORDERS,
    private_facts=story.PRIVATE,
)
