"""The daily deal's pages: today's deals, and each game's result and tables."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.auth.signup_policy import sign_up_is_open
from accounts.models import User
from accounts.pages.viewer import player_of
from foundation import this_site
from foundation.link_previews import LinkPreview, line_of
from foundation.refusals import Refusal
from games.pages.game_list import Box, box_of, shelf
from tournaments.actions import daily as daily_actions
from tournaments.formats.duplicate import DealPoints
from tournaments.models import Entry, Status, Table
from tournaments.pages import people, wording
from tournaments.pages.standings import Row, standings_sheet
from tournaments.policy.access import Viewer
from tournaments.queries import daily, duplicates

LEADERS, PER_PAGE = 10, 25


@dataclass(frozen=True)
class Offer:
    box: Box
    deals: int
    left: int | None  # of the reader's deals; None until they begin

    @property
    def is_done(self) -> bool:
        return self.left == 0


def offers_for(viewer: Viewer, now: datetime) -> dict[str, Any]:
    """For tournaments/daily/offers.html. While it is off, only the deals that the reader has begun are offered."""
    today, is_on = daily.day_of(now), daily.is_on()
    left = daily.deals_left(viewer, today) if isinstance(viewer, User) else {}
    offers = [Offer(box, daily.deals_in(box.rules), left.get(box.key)) for box in shelf() if is_on or box.key in left]
    return {
        "is_on": is_on,
        "offers": offers,
        "suggested": _suggested(offers),
        "streak": daily.streak(viewer, today) if offers and isinstance(viewer, User) else 0,
        "next_at": daily.start_of(today + timedelta(days=1)),
        "sign_up_is_open": not isinstance(viewer, User) and sign_up_is_open(),
    }


def _suggested(offers: list[Offer]) -> Offer | None:
    """The one whose button stands out: deals that are begun, or else the first that are not played."""
    begun = [offer for offer in offers if offer.left]
    unplayed = [offer for offer in offers if not offer.is_done]
    return next(iter(begun + unplayed), None)


@never_cache
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/daily/index.html", offers_for(request.user, timezone.now()))


@login_required
def switch(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        daily_actions.switch(player_of(request), on=request.POST.get("on") == "yes")
    return redirect("daily:index")


@login_required
def play(request: HttpRequest, game: str) -> HttpResponse:
    """Leads to the first deal that the player has yet to finish."""
    box, player = box_of(game), player_of(request)
    if request.method != "POST":  # back from signing in
        return redirect("daily:game", box.key)
    try:
        tournament = daily_actions.join(box.key, player, timezone.now())
    except Refusal as refusal:
        messages.error(request, refusal.detail)
        return redirect("daily:game", box.key)
    table = Table.objects.filter(round__tournament=tournament, fixtures__match__seats__player=player).first()
    if table and (fixture := duplicates.next_deal(table)):
        return redirect("match", fixture.pk)
    return redirect("daily:game", box.key)


@never_cache
@require_safe
def game_page(request: HttpRequest, game: str) -> HttpResponse:
    box, now, viewer = box_of(game), timezone.now(), request.user
    today = daily.day_of(now)
    context = offers_for(viewer, now)
    offer = next((one for one in context["offers"] if one.box.key == game), None)
    context |= {"box": box, "shelf": shelf(), "offer": offer, **_month(request, game, today)}
    tournament = daily.tournament_on(today, game)
    if tournament:
        sheet = standings_sheet(tournament, None, viewer, per_page=LEADERS)
        context |= {"tournament": tournament, "sheet": sheet}
        if sheet.own and offer and offer.is_done:
            context |= _result(box, today, sheet.own, context["streak"])
            context["awaits_par"] = tournament.rounds.filter(deals__wake_at__isnull=False).exists()
    if isinstance(viewer, User):
        earlier = Entry.objects.filter(player=viewer, tournament__game=game, tournament__status=Status.FINISHED)
        context["last_entry"] = earlier.exclude(tournament__day=None).order_by("-tournament__day").first()
    title = line_of(_("The daily deal"), box.presenter.name)
    context["link_preview"] = LinkPreview(title, str(box.presenter.blurb), box.presenter.preview_picture)
    return render(request, "tournaments/daily/game.html", context)


def _result(box: Box, day: date, own: Row, streak: int) -> dict[str, Any]:
    """The text to paste says how well each deal went, and nothing of its cards, moves or score."""
    deals = [deal for line in own.standing.lines for deal in line.deals]
    squares = "".join(map(_square, deals))
    total = f"{wording.figure(own.standing.points, 1)}/{len(deals)}"
    title = _("%(site_name)s daily deal") % {"site_name": this_site.name()}
    parts = [f"{title} {day.isoformat()}", str(box.presenter.name), f"{squares} {total}"]
    if streak > 1:
        parts.append(f"🔥{streak}")
    parts.append(settings.SITE_URL + reverse("daily:game", args=[box.key]))
    return {"own": own, "squares": squares, "total": total, "to_paste": " · ".join(parts)}


def _square(deal: DealPoints) -> str:
    if deal.kind != "played":
        return "⬛"
    if deal.points > 0.5:
        return "🟩"
    return "🟨" if deal.points == 0.5 else "🟥"


def _month(request: HttpRequest, game: str, today: date) -> dict[str, Any]:
    this_month = today.replace(day=1)
    try:
        month = date.fromisoformat(f"{request.GET['month']}-01") if "month" in request.GET else this_month
    except ValueError:
        raise Http404 from None
    if not date(2000, 1, 1) <= month <= this_month:
        raise Http404
    table = daily.monthly_table(game, month)
    page = Paginator(table, PER_PAGE).get_page(request.GET.get("page"))
    shown = list(page)
    shown += [row for row in table if row.player_id == request.user.pk and row not in shown]
    names = people.by_account([row.player_id for row in shown], request.user)
    return {
        "month": month,
        "month_before": daily.latest_day_before(month, game),
        "month_after": month + timedelta(days=31) if month < this_month else None,
        "page": page,
        "month_rows": [(row, names[row.player_id]) for row in shown],
    }
