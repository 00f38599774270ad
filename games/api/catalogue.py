"""`/api/v1/games/`: the games on offer, and their options."""

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from foundation.http.endpoints import endpoint
from foundation.http.json_api import Page, paged
from games.catalogue import OFFERINGS, Offering


class GameOption(Struct):
    """A whole number from `min` to `max`, or a switch if those are null. A null `default` depends on the seats."""

    default: int | bool | None
    min: int | None
    max: int | None


class GameInfo(Struct):
    id: str
    name: str
    rules: int
    min_seats: int
    max_seats: int
    options: dict[str, GameOption]
    house_bots: list[str]


def _info(offering: Offering) -> GameInfo:
    game = offering.rules
    options = {option.name: GameOption(option.default, option.least, option.most) for option in game.options}
    bots = [f"house:{level}" for level in offering.bots]
    return GameInfo(game.key, game.name, game.version, game.min_seats, game.max_seats, options, bots)


class GamesView(APIView):
    @endpoint("The games, with their seats and options")
    def get(self, request: Request) -> Page[GameInfo]:
        return paged(request, list(OFFERINGS.values()), lambda page: [_info(offering) for offering in page])
