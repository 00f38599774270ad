"""The rules pages. A game's text is `templates/games/rules/KEY.html`; its `rulebook` module adds figures."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.availability import vacations
from games.catalogue import OFFERINGS
from games.pages.game_list import box_of, shelf


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "games/rules/shared/index.html", {"shelf": shelf()})


def fair_play(request: HttpRequest) -> HttpResponse:
    context = {"shelf": shelf(), "longest_vacation": vacations.LONGEST_DAYS, "days_a_year": vacations.DAYS_A_YEAR}
    return render(request, "games/rules/shared/fair_play.html", context)


def rulebook(request: HttpRequest, game: str) -> HttpResponse:
    box = box_of(game)
    options = [(option, box.presenter.options[option.name]) for option in box.rules.options]
    context = {"box": box, "shelf": shelf(), "options": options, **_figures(game)}
    return render(request, [f"games/rules/{game}.html", "games/rules/shared/game.html"], context)


def _figures(game: str) -> dict[str, Any]:
    board = import_module(OFFERINGS[game].board)
    name = f"{board.__name__}.rulebook"
    return dict(import_module(name).figures()) if hasattr(board, "__path__") and find_spec(name) else {}
