"""Starting a table, and the lists of one's own tables and of those to watch."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.pages.viewer import player_of
from foundation.idempotency import form_key
from foundation.refusals import Refusal
from foundation.text.wording import roughly
from games.models import Match
from games.pages import listings
from games.pages.game_list import Box, box_of, shelf
from games.pages.table_forms import FriendlyForm, PracticeForm
from games.setup import opening

PAGE_SIZE = 20
MOST_TURNS = 100
TABLES_ON_PLAY_PAGE = 5


def play(request: HttpRequest) -> HttpResponse:
    context = {
        "shelf": shelf(),
        "open": listings.listings_of(listings.open_tables()[:TABLES_ON_PLAY_PAGE], request.user.pk),
        "live": listings.listings_of(listings.tables_in_play()[:TABLES_ON_PLAY_PAGE], request.user.pk),
    }
    return render(request, "games/tables/play.html", context)


@login_required
def practice(request: HttpRequest, game: str) -> HttpResponse:
    form = PracticeForm(box_of(game).rules, request.POST)
    if request.method != "POST":  # back from signing in
        return redirect("play")
    if not form.is_valid():
        raise Refusal(422, "invalid_setup", _("Choose one of the levels and table sizes on offer."))
    level, seats = form.chosen("level"), form.chosen("seats")
    return redirect(opening.practise(player_of(request), game, level, seats, timezone.now(), form_key(request)))


@login_required
def friendly(request: HttpRequest, game: str) -> HttpResponse:
    box, status = box_of(game), 200
    form = FriendlyForm(box.rules, request.POST if request.method == "POST" else None, request.GET)
    if form.is_valid() and "estimate" not in request.POST:
        try:
            terms, guests = form.terms(), form.guest_names()
            return redirect(opening.invite(player_of(request), terms, guests, timezone.now(), form_key(request)))
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
            status = refusal.status
    values = {field.name: field.value() for field in form}
    context = {"box": box, "shelf": shelf(), "form": form, **_estimate(box, values)}
    return render(request, "games/tables/friendly.html", context, status=status)


def estimate(request: HttpRequest, game: str) -> HttpResponse:
    """The friendly form's forecast alone, for its script."""
    return render(request, "games/tables/estimate.html", _estimate(box_of(game), request.GET))


def _estimate(box: Box, values: Any) -> dict[str, Any]:
    form = FriendlyForm(box.rules, values)
    if not form.is_valid():
        return {}
    pace, options = form.pace(), box.rules.settle(form.cleaned_data["seats"], form.terms().options)
    return {
        "visits": pace.visits,
        "likely": roughly(pace.likely),
        "slowest": roughly(pace.slowest),
        "options": box.presenter.describe_options(options),
    }


@login_required
def turns(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    context = {
        "turns": listings.my_turns(player, timezone.now(), MOST_TURNS),
        "invitations": listings.listings_of(listings.invitations(player)[:PAGE_SIZE], player.pk),
        "forfeited": listings.listings_of(listings.my_forfeited_tables(player)[:PAGE_SIZE], player.pk),
        **_page_of(request, listings.my_other_tables(player)),
    }
    return render(request, "games/tables/turns.html", context)


@login_required
def finished(request: HttpRequest) -> HttpResponse:
    context = _page_of(request, listings.my_finished_tables(player_of(request)))
    return render(request, "games/tables/finished.html", context)


def watch(request: HttpRequest) -> HttpResponse:
    return render(request, "games/tables/watch.html", _page_by_game(request, listings.tables_in_play()))


def open_tables(request: HttpRequest) -> HttpResponse:
    return render(request, "games/tables/open.html", _page_by_game(request, listings.open_tables()))


def _page_by_game(request: HttpRequest, matches: QuerySet[Match]) -> dict[str, Any]:
    if game := request.GET.get("game"):
        matches = matches.filter(game=box_of(game).key)
    return {"shelf": shelf(), "game": game, **_page_of(request, matches)}


def _page_of(request: HttpRequest, matches: QuerySet[Match]) -> dict[str, Any]:
    page = Paginator(matches, PAGE_SIZE).get_page(request.GET.get("page"))
    return {"page": page, "tables": listings.listings_of(page, request.user.pk)}
