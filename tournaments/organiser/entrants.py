"""A tournament's entrants, each with the acts that apply to them."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import Kind
from tournaments.actions.entering import entries
from tournaments.models import HOLDING, Entry, EntryStatus, Round, Status, Tournament
from tournaments.organiser.fields import new_key
from tournaments.organiser.permissions import for_its_manager
from tournaments.policy import admission
from tournaments.queries import open_matches

PER_PAGE = 50
TONES: dict[str, str] = {
    EntryStatus.INVITED: "info",
    EntryStatus.WAITING: "warning",
    EntryStatus.DISQUALIFIED: "danger",
}


@for_its_manager
def entrants(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    wanted, everyone = request.GET.get("q", "").strip(), entries.entries_of(tournament, request.user)
    listed = everyone.by_seed().filter(player__folded_name__contains=names.search_key(wanted))
    page, latest = Paginator(listed, PER_PAGE).get_page(request.GET.get("page")), tournament.rounds.latest_started()
    counts = dict(everyone.order_by().values_list("status").annotate(Count("pk")))
    mailed = tournament.invitations.filter(used_by=None).order_by("pk")
    if wanted and wanted.isprintable():
        mailed = mailed.filter(Q(email__icontains=wanted) | Q(name__icontains=wanted))
    context = {
        "tournament": tournament,
        "tab": "entrants",
        "page": page,
        "wanted": wanted,
        "rows": _rows(tournament, page, latest),
        "counts": [(label, counts[status]) for status, label in EntryStatus.choices if status in counts],
        "mailed": mailed[: 4 * PER_PAGE],
        "mailed_count": mailed.count(),
        "may_reseed": latest is None and not tournament.is_over and EntryStatus.ENTERED in counts,
        "key": new_key(),
    }
    return render(request, "tournaments/organiser/entrants.html", context)


def _rows(tournament: Tournament, shown: Iterable[Entry], latest: Round | None) -> list[tuple[Any, ...]]:
    checking_in = admission.is_checking_in(tournament, timezone.now())
    has_points = latest is not None and not tournament.stage_settings[latest.stage].is_bracket
    return [
        (one, TONES.get(one.status, ""), checking_in and _may_check_in(one), _acts(tournament, one, has_points))
        for one in shown
    ]


def _may_check_in(entry: Entry) -> bool:
    return entry.status in HOLDING and entry.checked_in_at is None and entry.player.kind != Kind.HOUSE


def _acts(tournament: Tournament, entry: Entry, has_points: bool) -> list[tuple[str, str]]:
    """The label and address of each act that can be done to the entry."""
    going, playing = not tournament.is_over, entry.status == EntryStatus.ENTERED
    took_part = entry.seed is not None and not tournament.is_coming
    seats = open_matches.open_fixtures(tournament).filter(match__seats__player=entry.player_id)
    still_seated = entry.status == EntryStatus.REPLACED and seats.exists()
    barred = entry.status == EntryStatus.DISQUALIFIED
    offers = [
        ("adjust", _("Adjust points"), has_points and took_part and not barred),
        ("substitute", _("Substitute"), going and (playing or took_part)),
        ("keep-apart", _("Keep apart"), going and playing),
        ("withdraw", _("Withdraw"), going and entry.status in (*HOLDING, EntryStatus.INVITED)),
        ("disqualify", _("Disqualify"), not barred and (playing or took_part or still_seated)),
        ("reinstate", _("Reinstate"), barred),
    ]
    links = []
    for name, label, applies in offers:
        if applies and tournament.status != Status.CANCELLED:
            query = {"players" if name == "keep-apart" else "player": entry.player.username}
            links.append((label, reverse("organiser:act", args=[tournament.pk, name], query=query)))
    if entry.player.kind == Kind.GUEST and entry.player.is_active:
        links.append((_("Link to claim, rename or merge"), reverse("organiser:guest", args=[entry.player_id])))
    return links
