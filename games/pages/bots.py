"""My bots, their tokens and mine, and how each bot is doing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import bots, names
from accounts.auth import tokens
from accounts.models import Token, User
from accounts.pages.viewer import player_of
from foundation import idempotency
from foundation.http import rate_limits
from foundation.refusals import Refusal
from games.boards import presenter_of
from games.models import Seat, Status
from games.pages.bots_guide import example_game
from games.play import refused_moves
from games.queries import match_state

TABLES_A_PAGE = 15

_PLAYING = Q(seats__match__status=Status.PLAYING)
_FINISHED = Q(seats__match__status=Status.FINISHED)
_FIGURES = {
    "playing": Count("seats", filter=_PLAYING),
    "finished": Count("seats", filter=_FINISHED),
    "won": Count("seats", filter=_FINISHED & Q(seats__rank=1)),
    "timeouts": Sum("seats__timeouts", default=0),
}


class BotForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("The bot’s name"), label_suffix="", max_length=names.MAX_LENGTH)


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def index(request: HttpRequest) -> HttpResponse:
    owner = player_of(request)
    form = BotForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        make_bot = partial(bots.create_bot, owner, form.cleaned_data["name"], timezone.now())
        try:
            return _issue_token(request, make_bot, gettext("first token"))
        except Refusal as refusal:
            form.add_error("name", refusal.detail)
    context = {
        "form": form,
        "bots": bots.bots_of(owner).annotate(**_FIGURES),
        "most_bots": rate_limits.allowance("bots", owner),
    }
    return render(request, "games/bots/index.html", context | _tokens_of(owner), status=422 if form.errors else 200)


@never_cache
@require_safe
@login_required
def bot_page(request: HttpRequest, name: str) -> HttpResponse:
    bot = bots.own_bot(player_of(request), name)
    seats = bot.seats.select_related("match").prefetch_related("match__seats__player").order_by("-pk")
    page = Paginator(seats, TABLES_A_PAGE).get_page(request.GET.get("page"))
    awaited = set(match_state.awaited_seats().filter(player=bot).values_list("pk", flat=True))
    context = {
        "bot": bot,
        "figures": User.objects.filter(pk=bot.pk).aggregate(**_FIGURES),
        "awaited": len(awaited),
        "page": page,
        "tables": [_table(seat, seat.pk in awaited) for seat in page],
        "refusals": refused_moves.shown_to_owner(bot),
        "kept": refused_moves.KEPT,
    }
    return render(request, "games/bots/bot.html", context | _tokens_of(bot))


@never_cache
@require_POST
@login_required
def new_token(request: HttpRequest, name: str) -> HttpResponse:
    account, form = _account(request, name), TokenForm(request.POST)
    try:
        if form.is_valid():
            return _issue_token(request, lambda: account, form.cleaned_data["name"])
        messages.error(request, str(form.errors["name"][0]))
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    return _back_to(account)


@require_POST
@login_required
def revoke(request: HttpRequest, name: str, token_id: int) -> HttpResponse:
    account = _account(request, name)
    tokens.revoke_token(account, token_id)
    messages.success(request, gettext("The token is revoked."))
    return _back_to(account)


@require_POST
@login_required
def retire(request: HttpRequest, name: str) -> HttpResponse:
    def retire_bot() -> User:
        bot = bots.own_bot(player_of(request), name)
        bots.retire_bot(bot, timezone.now())
        return bot

    idempotency.once(_key_of_form(request), User.objects.all(), retire_bot, timezone.now())
    messages.success(request, gettext("The bot is retired."))
    return redirect("bots:index")


def _account(request: HttpRequest, name: str) -> User:
    """The reader's own, or a bot of theirs."""
    owner = player_of(request)
    return owner if names.fold(name) == owner.folded_name else bots.own_bot(owner, name)


def _back_to(account: User) -> HttpResponse:
    return redirect("bots:bot", account.username) if account.owner_id else redirect("bots:index")


def _key_of_form(request: HttpRequest) -> idempotency.Key | None:
    form_key = idempotency.form_key(request)
    return idempotency.Key(["bot form", request.user.pk, form_key]) if form_key else None


def _issue_token(request: HttpRequest, get_account: Callable[[], User], name: str) -> HttpResponse:
    """Show the token in the reply itself, since it is not stored. The same form again shows the same token."""
    form_key = idempotency.form_key(request)
    token = tokens.new_token(form_key and f"{request.user.pk}/{form_key}")

    def issue() -> User:
        account = get_account()
        tokens.request_token(account, name, token)
        return account

    account, _is_new = idempotency.once(_key_of_form(request), User.objects.all(), issue, timezone.now())
    if tokens.bearer_of(token) is None:
        messages.info(request, gettext("You have sent this form before, and its token no longer works."))
        return redirect("bots:index")
    context = {"account": account, "token": token, "site_url": settings.SITE_URL, "game": example_game()}
    return render(request, "games/bots/token.html", context)


def _tokens_of(account: User) -> dict[str, Any]:
    return {"account": account, "tokens": account.tokens.order_by("pk")}


def _table(seat: Seat, awaited: bool) -> dict[str, Any]:
    others = [other.player for other in seat.match.seats.all() if other.player and other.pk != seat.pk]
    return {"seat": seat, "game": presenter_of(seat.match.game).name, "others": others, "awaited": awaited}
