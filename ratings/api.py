"""`/api/v1/ratings/`: leaderboards, and each player's changes."""

from datetime import datetime
from typing import Literal

from django.http import HttpResponse
from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.players import player_named
from foundation.http.json_api import PAGE_PARAMETER, PAGE_SIZE, Error, page_of, page_response, page_start, read_query
from ratings.models import Board
from ratings.queries import history
from ratings.queries.leaderboards import LISTED, Leaderboard, check_game


class PlayerRating(Struct):
    """`imported` marks a name from a club's past that is linked to no account."""

    rank: int
    player: str
    rating: float
    deviation: float
    matches: int
    provisional: bool
    bot: bool
    imported: bool


class RatingsQuery(Struct):
    all: bool = False


class RatingsView(APIView):
    @extend_schema(
        summary="A game's leaderboard, best first",
        parameters=[OpenApiParameter("all", bool, description="Include provisional players and bots."), PAGE_PARAMETER],
        responses={200: page_of(PlayerRating), 404: Error},
    )
    def get(self, request: Request, game: str) -> HttpResponse:
        everyone, start = read_query(request, RatingsQuery).all, page_start(request)
        board = Leaderboard(check_game(game), LISTED if everyone else [Board.PEOPLE], timezone.now(), everyone)
        rows = board.rows(start, start + PAGE_SIZE + 1)
        results = [
            PlayerRating(
                rank=rank,
                player=row.name,
                rating=round(row.rating, 3),
                deviation=round(row.deviation, 3),
                matches=row.matches,
                provisional=row.provisional,
                bot=row.board == Board.BOTS,
                imported=row.user_id is None,
            )
            for rank, row in enumerate(rows[:PAGE_SIZE], start=start + 1)
        ]
        return page_response(request, results, has_more=len(rows) > PAGE_SIZE)


class AgainstOpponent(Struct):
    """`expected` was the chance of finishing ahead; `actual` is 1 for ahead, 0.5 for level and 0 for behind."""

    opponent: str
    expected: float
    actual: float
    points: float


class RatingChange(Struct):
    """`match` is null for a recalibration and for an imported match."""

    kind: Literal["match", "recalibration"]
    at: datetime
    match: str | None
    before: float
    after: float
    against: list[AgainstOpponent]


def reply_for(line: history.Explained) -> RatingChange:
    against = [AgainstOpponent(duel.opponent.name, duel.expected, duel.actual, duel.points) for duel in line.duels]
    kind: Literal["match", "recalibration"] = "match" if against else "recalibration"
    return RatingChange(kind, line.at, line.match_id if against else None, line.before, line.after, against)


class ChangesView(APIView):
    @extend_schema(
        summary="Why a player's rating changed, newest first",
        parameters=[PAGE_PARAMETER],
        responses={200: page_of(RatingChange), 404: Error},
    )
    def get(self, request: Request, game: str, name: str) -> HttpResponse:
        changes, start = history.changes_of(check_game(game), player_named(name, status=404).pk), page_start(request)
        lines = history.explain(changes[start : start + PAGE_SIZE + 1])
        return page_response(request, list(map(reply_for, lines[:PAGE_SIZE])), has_more=len(lines) > PAGE_SIZE)


urlpatterns = [
    path("ratings/<str:game>/", RatingsView.as_view(), name="api-ratings"),
    path("ratings/<str:game>/changes/<str:name>/", ChangesView.as_view(), name="api-rating-changes"),
]
