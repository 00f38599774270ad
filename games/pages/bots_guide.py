"""The guide for bot authors, and the starter bot's download."""

import json
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from accounts.bots import bots_of
from accounts.models import User
from games.boards import presenter_of
from games.catalogue import OFFERINGS

LIMIT_NAMES = {
    "empty_polls": _("Empty inboxes a minute; a turn starts the count again"),
    "open_waits": _("Requests waiting on the inbox at one time"),
    "refused_moves": _("Refused moves a minute"),
    "open_tables": _("Open tables outside tournaments, for an owner and their bots together"),
    "new_tables": _("New tables a minute"),
    "reads": _("Other reads a minute"),
    "writes": _("Other writes a minute"),
    "pages": _("Pages of the website a minute"),
    "open_boards": _("Boards open in browsers at one time"),
    "bad_tokens": _("Unknown tokens a minute, for an address"),
    "advice": _("The expert’s opinions in replays, a minute"),
    "downloads": _("Files of records a minute"),
    "bots": _("Bots that a person keeps"),
    "tokens": _("Tokens"),
}


def _example(name: str) -> Path:
    return Path(settings.ASSETS, "examples", name)


def example_game() -> str:
    return next(game for game in OFFERINGS if _example(f"strategies/{game}.py").exists())


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    game = example_game()
    newest = bots_of(request.user).last() if isinstance(request.user, User) else None
    context = {
        "site_url": settings.SITE_URL,
        "bot_name": newest.username if newest else "paste-its-name",
        "game": game,
        "game_name": presenter_of(game).name,
        "options": json.dumps(OFFERINGS[game].rules.short_options),
        "strategy": _example(f"strategies/{game}.py").read_text(encoding="utf-8").strip(),
        "games": [(key, presenter_of(key).name) for key in OFFERINGS],
        "limits": [(label, settings.LIMITS[name]) for name, label in LIMIT_NAMES.items()],
    }
    return render(request, "games/bots/guide.html", context)


@require_safe
def starter_bot(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        _example("starter_bot.py").read_bytes(),
        content_type="text/x-python; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="starter_bot.py"'},
    )
