"""Wriggle Roulette on the site."""

from django.utils.translation import gettext_lazy as _

from games.boards.presenter import OptionWords, Presenter
from games.boards.wriggle import board, orders, story

PRESENTER = Presenter(
    name=_("Wriggle Roulette"),
    blurb=_("Grab eels from the bag, all at once, and bank them before the snakes break out."),
    score_label=_("Eels"),
    options={
        "target": OptionWords(_("Eels to win"), _("The match ends after the round in which someone has this many.")),
        "limit": OptionWords(
            _("Snake limit"), _("This many snakes cause an outbreak. The usual limit grows with the number of players.")
        ),
    },
    template="games/boards/wriggle.html",
    stylesheet="games/boards/wriggle.css",
    cover="games/boards/wriggle-cover.svg",
    preview_picture="games/boards/wriggle-preview.png",
    draw=board.draw,
    tell=story.tell,
    read=board.read,
    describe=story.describe,
    move_facts=frozenset({"chose"}),
    choice_facts=frozenset({"chose_count", "revealed", "withdrew"}),
    orders=orders.ORDERS,
    private_facts=frozenset({"chose_count"}),
)
