from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from games.boards import presenter_of
from games.catalogue import OFFERINGS
from ratings.engine.population import MATCHES_TO_ESTABLISH
from ratings.files import LONGEST_NAME
from ratings.ledger import repeat_limits
from ratings.models import Board
from ratings.queries.leaderboards import Leaderboard, Row, add_percentiles, check_game

ROWS_A_PAGE = 25
LEADERS = 5


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    games = []
    for game in OFFERINGS:
        people = leaders_of(game, Board.PEOPLE)
        bots = [] if people else leaders_of(game, Board.BOTS)
        games.append({"key": game, "about": presenter_of(game), "leaders": people or bots, "only_bots": bool(bots)})
    stated = {
        "line_up_limit": repeat_limits.LINE_UP_LIMIT,
        "owner_limit": repeat_limits.OWNER_LIMIT,
        "days": repeat_limits.WINDOW.days,
    }
    return render(request, "ratings/index.html", {"games": games, **stated})


def leaders_of(game: str, kind: Board) -> list[Row]:
    board = Leaderboard(game, [kind], timezone.now())
    return board.rows(0, LEADERS) or replace(board, with_provisional=True).rows(0, LEADERS)


@require_safe
def leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    kind = Board.BOTS if request.GET.get("board") == Board.BOTS else Board.PEOPLE
    board = Leaderboard(check_game(game), [kind], timezone.now(), with_provisional=request.GET.get("all") == "1")
    count = board.count()
    if nobody_established := not count and not board.with_provisional:
        board = replace(board, with_provisional=True)
        count = board.count()
    query = request.GET.get("q", "").strip()[:LONGEST_NAME]
    context: dict[str, Any] = {
        "game": game,
        "about": presenter_of(game),
        "tab": kind.value,
        "query": query,
        "with_provisional": board.with_provisional,
        "nobody_established": nobody_established,
        "matches_to_establish": MATCHES_TO_ESTABLISH,
        **(found(board, query) if query else listed(request, board, count)),
    }
    add_percentiles([*context["rows"], *context.get("own_rows", ())], count)
    return render(request, "ratings/leaderboard.html", context)


def found(board: Leaderboard, query: str) -> dict[str, Any]:
    rows = board.search(query, ROWS_A_PAGE)
    return {"rows": rows, "may_be_more": len(rows) == ROWS_A_PAGE}


def listed(request: HttpRequest, board: Leaderboard, count: int) -> dict[str, Any]:
    page = Paginator(range(count), ROWS_A_PAGE).get_page(request.GET.get("page"))
    start = (page.number - 1) * ROWS_A_PAGE
    rows, viewer = board.rows(start, start + ROWS_A_PAGE), request.user.pk
    own = board.row_of(viewer) if viewer and all(row.user_id != viewer for row in rows) else None
    return {"rows": rows, "page": page, "own_rows": [own] if own else []}
