"""Finding a player by name, to see their profile or invite them."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import names
from accounts.models import Kind, User
from games.catalogue import OFFERINGS

PAGE_SIZE = 20


def find_players(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("q", "").strip()[:100]
    wanted = names.fold(typed.removeprefix("@"))
    page = None
    if wanted:
        accounts = User.objects.filter(is_active=True).exclude(kind=Kind.GUEST)  # a guest cannot be invited
        found = accounts.filter(folded_name__contains=wanted).only("username", "kind")
        best_first = found.alias(begins=Q(folded_name__startswith=wanted)).order_by("-begins", "folded_name")
        page = Paginator(best_first, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"typed": typed, "page": page, "game": next(iter(OFFERINGS))}
    return render(request, "games/tables/players.html", context)
