"""A repeating tournament's own page, and the offer to enter every edition."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.actions.entering import regulars
from tournaments.log import Intent
from tournaments.models import Regular, Repeat, Tournament
from tournaments.pages import link_previews, listing, people
from tournaments.policy import access, admission, recurrence, situations
from tournaments.policy.situations import Fact
from tournaments.queries import series

EDITIONS_PER_PAGE = 25
BY_WEEK_OF_MONTH = {
    1: gettext_lazy("The first %(weekday)s of each month"),
    2: gettext_lazy("The second %(weekday)s of each month"),
    3: gettext_lazy("The third %(weekday)s of each month"),
    4: gettext_lazy("The fourth %(weekday)s of each month"),
    5: gettext_lazy("The last %(weekday)s of each month"),
}


@dataclass(frozen=True)
class Offer:
    """For tournaments/series/offer.html."""

    edition: Tournament
    regular: Regular | None
    situation: str


@require_safe
@never_cache
def detail(request: HttpRequest, recurrence_id: str) -> HttpResponse:
    latest, viewer, now = series.latest_edition(recurrence_id), request.user, timezone.now()
    editions = series.editions_of(recurrence_id)
    page = Paginator(editions.exclude(finished_at=None), EDITIONS_PER_PAGE).get_page(request.GET.get("page"))
    winners = series.winners_of(list(page))
    [summary] = listing.summaries([latest], viewer, now)
    schedule = schedule_in_words(latest) if latest.is_coming and recurrence.start_after(latest, now) else ""
    context = {
        "latest": latest,
        "summary": summary,
        "schedule": schedule,
        "ahead": listing.summaries(editions.filter(finished_at=None)[:EDITIONS_PER_PAGE], viewer, now),
        "offer": offer_for(latest, viewer, now),
        "page": page,
        "rows": [(edition, [people.who(winner, viewer) for winner in winners[edition.pk]]) for edition in page],
        "link_preview": link_previews.of_series(summary, schedule),
    }
    return render(request, "tournaments/series/detail.html", context)


@require_POST
def every_edition(request: HttpRequest, tournament_id: str) -> HttpResponse:
    edition, player = access.tournament_with_id(tournament_id, request.user), request.user
    if not isinstance(player, User):
        return redirect_to_login(edition.get_absolute_url())
    if request.POST.get("intent") == "stop":
        regulars.stop(edition, player)
        messages.success(request, _("We have stopped entering you. A place that you already have stays yours."))
        return redirect(edition)
    intent = Intent(player, timezone.now(), situation=request.POST.get("situation", ""))
    try:
        regulars.enter_every_edition(edition, intent)
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    else:
        messages.success(request, _("We will enter you in every edition."))
    return redirect(edition)


def offer_for(edition: Tournament, viewer: access.Viewer, now: datetime) -> Offer | None:
    """Only for a coming edition that others will follow, and that the viewer has entered or could."""
    if not isinstance(viewer, User) or not edition.is_coming or edition.private:
        return None
    if not recurrence.start_after(edition, now):
        return None
    regular = series.regular_of(edition, viewer)
    if regular is None and admission.obstacle(edition, viewer, viewer, now):
        return None
    return Offer(edition, regular, situations.describe(edition, [Fact.PHASE, Fact.SETTINGS]))


def schedule_in_words(edition: Tournament) -> str:
    """Empty once it no longer repeats."""
    schedule = edition.recurrence
    if schedule is None or not schedule.repeat:
        return ""
    if schedule.repeat != Repeat.MONTHLY_WEEKDAY:
        return str(capfirst(schedule.get_repeat_display()))
    first = schedule.first_start.astimezone(ZoneInfo(edition.time_zone))
    return BY_WEEK_OF_MONTH[recurrence.week_of_month(first)] % {"weekday": WEEKDAYS[first.weekday()]}
