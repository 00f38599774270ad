"""`/api/v1/queue/`: asking for rated tables with whoever wants the same."""

from datetime import datetime
from typing import Annotated, Any

from django.urls import path
from django.utils import timezone
from msgspec import Meta, Struct, field
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http import json_api
from foundation.http.endpoints import endpoint
from foundation.http.json_api import Page
from games.clocks.deadlines import Clock
from matchmaking import wishes
from matchmaking.models import Wish
from ratings.queries.leaderboards import check_game


class NewWish(Struct):
    """`keep` holds `tables` going. House bots fill in after `bots_after` seconds; null is never."""

    seats: int
    clock: Clock = field(default_factory=Clock)
    options: dict[str, Any] = {}
    tables: Annotated[int, Meta(ge=1, le=wishes.MOST_TABLES)] = 1
    keep: bool = False
    bots_after: Annotated[int, Meta(ge=0, le=wishes.LONGEST_WAIT_FOR_BOTS)] | None = None
    outside_bots: bool = False


class WishState(Struct):
    """`wanted` is how many tables are still to be found. `waiting_since` is null while that is none."""

    game: str
    seats: int
    clock: Clock
    options: dict[str, Any]
    tables: int
    keep: bool
    bots_after: int | None
    outside_bots: bool
    wanted: int
    waiting_since: datetime | None


def state_of(wish: Wish) -> WishState:
    return WishState(
        game=wish.game,
        seats=wish.seats,
        clock=Clock(wish.per_turn),
        options=wish.options,
        tables=wish.tables,
        keep=wish.keep,
        bots_after=wish.bots_after,
        outside_bots=wish.outside_bots,
        wanted=wish.wanted,
        waiting_since=wish.waiting_since if wish.wanted else None,
    )


class WishesView(APIView):
    permission_classes = [IsAuthenticated]

    @endpoint("My wishes in the queue", operation_id="queue_list")
    def get(self, request: Request) -> Page[WishState]:
        mine = wishes.wishes_of(caller(request), timezone.now())
        return json_api.paged(request, mine, lambda page: [state_of(wish) for wish in page])


class WishView(APIView):
    @endpoint("Find me rated matches of this game", idempotency_key=True)
    def put(self, request: Request, game: str, body: NewWish) -> WishState:
        terms = wishes.WishTerms(
            game=check_game(game),
            seats=body.seats,
            per_turn=body.clock.per_turn,
            options=body.options,
            tables=body.tables,
            keep=body.keep,
            bots_after=body.bots_after,
            outside_bots=body.outside_bots,
        )
        key = request.headers.get("Idempotency-Key", "")
        return state_of(wishes.join(caller(request), terms, timezone.now(), key))

    @endpoint("Leave this game's queue")
    def delete(self, request: Request, game: str) -> None:
        wishes.leave(caller(request), check_game(game))


urlpatterns = [
    path("queue/", WishesView.as_view(), name="api-wishes"),
    path("queue/<str:game>/", WishView.as_view(), name="api-wish"),
]
