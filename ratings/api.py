"""`/api/v1/ratings/`: leaderboards, and each player's changes."""

from datetime import datetime
from typing import Annotated, Literal

from django.urls import path
from django.utils import timezone
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.players import player_named
from foundation.http.endpoints import endpoint
from foundation.http.json_api import PAGE_SIZE, Page, page_of, page_start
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
    all: Annotated[bool, Meta(description="Include provisional players and bots.")] = False


class RatingsView(APIView):
    @endpoint("A game's leaderboard, best first")
    def get(self, request: Request, game: str, query: RatingsQuery) -> Page[PlayerRating]:
        start = page_start(request)
        boards = LISTED if query.all else [Board.PEOPLE]
        board = Leaderboard(check_game(game), boards, timezone.now(), query.all)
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
        return page_of(request, results, has_more=len(rows) > PAGE_SIZE)


class AgainstOpponent(Struct):
    """`expected` was the chance of finishing ahead; `actual` is 1 for ahead, 0.5 for level and 0 for behind."""

    opponent: str
    expected: float
    actual: float
    points: float


class RatingChange(Struct):
    """`match` is null for a recalibration and for an imported match. `length` is a multiple of the usual match."""

    kind: Literal["match", "recalibration"]
    at: datetime
    match: str | None
    before: float
    after: float
    against: list[AgainstOpponent]
    length: float | None


def reply_for(line: history.Explained) -> RatingChange:
    against = [AgainstOpponent(duel.opponent.name, duel.expected, duel.actual, duel.points) for duel in line.duels]
    if not against:
        return RatingChange("recalibration", line.at, None, line.before, line.after, [], None)
    return RatingChange("match", line.at, line.match_id, line.before, line.after, against, line.length)


class ChangesView(APIView):
    @endpoint("Why a player's rating changed, newest first")
    def get(self, request: Request, game: str, name: str) -> Page[RatingChange]:
        changes = history.changes_of(check_game(game), player_named(name, status=404).pk)
        start = page_start(request)
        lines = history.explain(changes[start : start + PAGE_SIZE + 1])
        return page_of(request, list(map(reply_for, lines[:PAGE_SIZE])), has_more=len(lines) > PAGE_SIZE)


urlpatterns = [
    path("ratings/<str:game>/", RatingsView.as_view(), name="api-ratings"),
    path("ratings/<str:game>/changes/<str:name>/", ChangesView.as_view(), name="api-rating-changes"),
]
