from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.auth.signup_policy import sign_up_is_open
from accounts.availability import vacations
from accounts.models import User
from games.pages import listings
from games.pages.game_list import shelf

SHOWN = 6


def home(request: HttpRequest) -> HttpResponse:
    player, now = request.user, timezone.now()
    if not isinstance(player, User):
        return render(request, "site/home/visitor.html", {"shelf": shelf(), "sign_up_is_open": sign_up_is_open()})
    context = {
        "shelf": shelf(),
        "turns": listings.my_turns(player, now, SHOWN),
        "invitations": listings.listings_of(listings.invitations(player)[:SHOWN], player.pk),
        "tables": listings.listings_of(listings.my_other_tables(player)[:SHOWN], player.pk),
        "results": listings.listings_of(listings.my_finished_tables(player)[:3], player.pk),
        "is_away": vacations.is_away(player, now),
    }
    context["is_idle"] = not (context["turns"] or context["tables"] or context["invitations"])
    return render(request, "site/home/player.html", context)
