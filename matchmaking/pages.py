"""Joining the queue on the site, and waiting in it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.pages.viewer import player_of
from foundation.idempotency import form_key
from foundation.refusals import Refusal
from games.models import Origin
from games.pages import listings
from games.pages.game_list import box_of, shelf
from matchmaking import searches, wishes
from matchmaking.forms import WishForm
from matchmaking.models import Wish

TABLES_SHOWN = 20


@login_required
def waiting(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    mine = searches.searches_of(player, timezone.now())
    tables = listings.my_live_tables(player).filter(origin=Origin.QUEUE)[:TABLES_SHOWN]
    context = {
        "searches": mine,
        "is_waiting": any(search.wish.wanted and not search.ending for search in mine),
        "waits_for_daily": any(not search.wish.is_live and not search.ending for search in mine),
        "tables": listings.listings_of(tables, player.pk),
    }
    return render(request, "matchmaking/waiting.html", context)


@login_required
def news(request: HttpRequest) -> HttpResponse:
    """The notice at the top of every page, for its script."""
    context = {"news": searches.check_in(player_of(request), timezone.now())}
    return render(request, "matchmaking/news.html", context)


@login_required
def join(request: HttpRequest, game: str) -> HttpResponse:
    box, player, now = box_of(game), player_of(request), timezone.now()
    earlier = Wish.objects.filter(player=player, game=game).first()
    form = WishForm(box.rules, request.POST if request.method == "POST" else None, earlier)
    status = 200
    if form.is_valid():
        try:
            wishes.join(player, form.terms(), now, form_key(request))
            return redirect("queue:waiting")
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
            status = refusal.status
    context = {"box": box, "shelf": shelf(), "form": form, "replaces": earlier and not earlier.ending_at(now)}
    return render(request, "matchmaking/join.html", context, status=status)


@login_required
def leave(request: HttpRequest, game: str) -> HttpResponse:
    if request.method == "POST":
        wishes.leave(player_of(request), box_of(game).key)
    return redirect("queue:waiting")


@login_required
def take_house_bots(request: HttpRequest, game: str) -> HttpResponse:
    if request.method == "POST":
        wishes.take_house_bots(player_of(request), box_of(game).key)
    return redirect("queue:waiting")
