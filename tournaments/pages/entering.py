"""The forms by which players enter, check in and withdraw, for themselves or a bot of their own."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.actions.entering import entries
from tournaments.log import Intent
from tournaments.models import HOLDING, EntryStatus, Tournament
from tournaments.policy import access, situations
from tournaments.policy.situations import Fact
from tournaments.queries import duplicates

# Given the tournament, the intent and the player, it carries out the request and says what happened.
Deed = Callable[[Tournament, Intent, User], str]


@require_POST
def enter(request: HttpRequest, tournament_id: str) -> HttpResponse:
    def deed(tournament: Tournament, intent: Intent, player: User) -> str:
        entry, _is_new = entries.enter(tournament, intent, player.username, invitation=_invitation(request))
        waits = entry.status == EntryStatus.WAITING
        return _("%(name)s is on the waiting list.") if waits else _("%(name)s is entered. Good luck!")

    return _answer(request, tournament_id, deed)


@require_POST
def check_in(request: HttpRequest, tournament_id: str) -> HttpResponse:
    def deed(tournament: Tournament, intent: Intent, player: User) -> str:
        entries.check_in(tournament, intent, player.username)
        return _("%(name)s is checked in.")

    return _answer(request, tournament_id, deed)


@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: HttpRequest, tournament_id: str) -> HttpResponse:
    if request.method == "POST":
        return _answer(request, tournament_id, _withdraw)
    tournament = access.tournament_with_id(tournament_id, request.user)
    if not isinstance(request.user, User):
        return redirect_to_login(request.get_full_path())
    player = _player(request.user, request.GET.get("bot", ""))
    entry = tournament.entries.filter(player=player, status__in=[*HOLDING, EntryStatus.INVITED]).first()
    if entry is None or tournament.is_over:
        return redirect(tournament)
    facts = [Fact.PHASE, Fact.ENTRY]
    if tournament.has_duplicate_stage:  # leaving one costs less than leaving another stage
        facts.append(Fact.STAGE)
    situation = situations.describe(tournament, facts, entry)
    context = {"tournament": tournament, "entry": entry, "player": player, "situation": situation}
    context["keeps_deals"] = duplicates.running_round(tournament) is not None
    return render(request, "tournaments/withdraw.html", context)


def _withdraw(tournament: Tournament, intent: Intent, player: User) -> str:
    try:
        entries.withdraw(tournament, intent, player.username)
    except Refusal as refusal:
        if refusal.code != "not_entered":  # as on a second click: a declined invitation leaves no entry
            raise
    return _("%(name)s is out of this tournament.")


def _answer(request: HttpRequest, tournament_id: str, deed: Deed) -> HttpResponse:
    tournament, code = access.tournament_with_id(tournament_id, request.user), _invitation(request)
    with_code = tournament.get_absolute_url() + (f"?{urlencode({'invitation': code})}" if code else "")
    if not isinstance(request.user, User):
        return redirect_to_login(with_code)
    bot, situation = request.POST.get("bot", ""), request.POST.get("situation", "")
    try:
        player = _player(request.user, bot)
        outcome = deed(tournament, Intent(request.user, timezone.now(), situation=situation), player)
    except Refusal as refusal:
        messages.error(request, refusal.detail)
        if deed is _withdraw and refusal.code == "situation_changed":  # ask again, saying what it would mean now
            return redirect(request.path + (f"?{urlencode({'bot': bot})}" if bot else ""))
        return redirect(with_code)
    messages.success(request, outcome % {"name": player.username})
    is_still_seen = access.visible_to(request.user).filter(pk=tournament.pk).exists()
    return redirect(tournament if is_still_seen else "tournaments:list")


def _invitation(request: HttpRequest) -> str:
    return request.POST.get("invitation", "")[:100]


def _player(reader: User, bot: str) -> User:
    """Even an organiser acts here only for themselves and their bots."""
    if not bot:
        return reader
    if found := next((own for own in reader.bots.filter(is_active=True) if own.username == bot), None):
        return found
    raise Refusal(404, "not_found", _("You have no bot called “%(name)s”.") % {"name": bot[:40]})
