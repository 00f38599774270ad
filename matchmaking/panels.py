"""What the queue adds to other apps' pages."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.pages.viewer import player_of
from foundation.panels import panel
from matchmaking import searches, wishes


@panel("every_page")
def live_news(request: HttpRequest, subject: None) -> str:
    route = request.resolver_match
    at_table = route.kwargs["match_id"] if route and route.view_name == "match" else None
    news = searches.check_in(player_of(request), timezone.now(), at_table)
    if not (news.standing or news.ready):
        return ""
    return render_to_string("matchmaking/news_panel.html", {"news": news})


@panel("queue_buttons")
def queue_buttons(request: HttpRequest, game: str) -> str:
    """The buttons that join the queue, for a form that has a CSRF token.

    If the player has an active wish, it is shown instead, so that a tap cannot replace it.
    """
    is_queued = wishes.wishes_of(player_of(request), timezone.now()).filter(game=game).exists()
    at_home = request.path == reverse("home")  # where the next step is a turn or the daily deal
    return render_to_string("matchmaking/buttons.html", {"game": game, "is_queued": is_queued, "at_home": at_home})


@panel("home")
def my_searches(request: HttpRequest, subject: None) -> str:
    if not isinstance(request.user, User):
        return ""
    mine = searches.searches_of(request.user, timezone.now())
    return render_to_string("matchmaking/home_panel.html", {"searches": mine}) if mine else ""


@panel("bot")
def ladder(request: HttpRequest, bot: User) -> str:
    context = {"bot": bot, "searches": searches.searches_of(bot, timezone.now())}
    return render_to_string("matchmaking/bot_panel.html", context)
