"""Pai Kaeng on the site."""

from django.utils.translation import gettext_lazy as _

from games.boards.kaeng import board, moves, orders, story
from games.boards.presenter import OptionWords, Presenter

PRESENTER = Presenter(
    name=_("Pai Kaeng"),
    blurb=_("Shed your high cards, then call “Kaeng” when you dare to think your hand is the lowest."),
    score_label=_("Chips"),
    options={
        "deals": OptionWords(_("Deals"), _("How many deals make the match.")),
        "ante": OptionWords(_("Ante"), _("Chips that everyone puts in the pot each deal. They are points, not money.")),
        "special_hands": OptionWords(
            _("Special hands"), _("Three of a kind or better in the dealt cards takes the pot before anyone moves.")
        ),
    },
    template="games/boards/kaeng.html",
    stylesheet="games/boards/kaeng.css",
    cover="games/boards/kaeng-cover.svg",
    preview_picture="games/boards/kaeng-preview.png",
    draw=board.draw,
    tell=story.tell,
    read=moves.read,
    describe=moves.describe,
    move_facts=frozenset({"drew", "discarded", "flowed", "called"}),
    choice_facts=frozenset({"drew_card"}),
    follow_up_facts=frozenset({"discarded"}),
    warn=moves.warn,
    private_facts=frozenset({"dealt", "drew_card"}),
    orders=orders.ORDERS,
    round_title=_("Deal %(number)s"),
)
