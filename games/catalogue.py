"""The games on offer. Nothing else outside a game's own files names one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from games.bots import kaeng, pets, wriggle
from games.bots.encoding import Encoding
from games.bots.sight import Bot
from games.orders.contract import Orders
from games.orders.kaeng import KaengOrders
from games.orders.pets import PetsOrders
from games.orders.wriggle import WriggleOrders
from games.rules.contract import BadSetup, Game
from games.rules.kaeng import KAENG
from games.rules.pets import PETS
from games.rules.scoring import Scoring
from games.rules.wriggle import WRIGGLE

LEVELS = ("easy", "normal", "expert")


@dataclass(frozen=True)
class Offering:
    rules: Game[Any]
    bots: Mapping[str, Bot]  # one for each of LEVELS
    stand_in: Bot  # plays for the absent: quick, plain, and needs no events
    board: str  # dotted path of the module that presents it on the site
    older_rules: tuple[Game[Any], ...] = ()  # kept so that finished matches replay for ever
    encoding: Encoding | None = None  # makes it a PettingZoo environment
    orders: type[Orders] | None = None  # lets its players leave standing orders
    scoring: Scoring = field(default_factory=Scoring)  # checks a result that was played with real cards


OFFERINGS: dict[str, Offering] = {}


def register(offering: Offering) -> None:
    OFFERINGS[offering.rules.key] = offering


def offering_of(game: str) -> Offering:
    if game not in OFFERINGS:
        raise BadSetup(f"There is no game {game!r:.40}; the games are: {', '.join(OFFERINGS)}.")
    return OFFERINGS[game]


def rules_of(game: str, version: int | None = None) -> Game[Any]:
    offering = offering_of(game)
    for rules in (offering.rules, *offering.older_rules):
        if version in (None, rules.version):
            return rules
    raise BadSetup(f"{offering.rules.name} has no rules version {version}.")


register(
    Offering(
        PETS,
        pets.BOTS,
        pets.STAND_IN,
        board="games.boards.pets",
        encoding=pets.ENCODING,
        orders=PetsOrders,
        scoring=Scoring(may_be_negative=False, splits_ties=False),
    )
)
register(
    Offering(
        WRIGGLE,
        wriggle.BOTS,
        wriggle.STAND_IN,
        board="games.boards.wriggle",
        encoding=wriggle.ENCODING,
        orders=WriggleOrders,
        scoring=Scoring(may_be_negative=False),
    )
)
register(
    Offering(
        KAENG,
        kaeng.BOTS,
        kaeng.STAND_IN,
        board="games.boards.kaeng",
        encoding=kaeng.ENCODING,
        orders=KaengOrders,
        scoring=Scoring(sums_to_zero=True, splits_ties=False),
    )
)
