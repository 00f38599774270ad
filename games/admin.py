"""Matches in the admin: what is public of them, to read. Results change only by a ruling."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from foundation.admin import ReadOnly, WithActions
from games.boards import game_name
from games.catalogue import OFFERINGS
from games.models import LiveMatch, Match, Ruling, Seat
from games.referee import resolving


class ByGame(admin.SimpleListFilter):
    title = _("game")
    parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(game, game_name(game)) for game in OFFERINGS]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(game=self.value()) if self.value() in OFFERINGS else queryset


class Seats(ReadOnly, admin.TabularInline):
    model = Seat
    fields = ["number", "player", "accepted", "forfeit", "timeouts", "rank", "score"]


class Rulings(ReadOnly, admin.TabularInline):
    model = Ruling
    fields = ["made_at", "by", "ranks", "reason"]


class Failing(admin.SimpleListFilter):
    title = _("trouble")
    parameter_name = "failing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("set aside by the referee"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Match]) -> QuerySet[Match]:
        return (
            queryset.filter(pk__in=LiveMatch.objects.filter(failures__gt=0).values("pk")) if self.value() else queryset
        )


@admin.register(Match)
class MatchAdmin(ReadOnly, WithActions):
    list_display = ["id", "game_name", "players", "status", "rated", "origin", "created_at", "ruling"]
    list_filter = ["status", ByGame, "rated", "origin", Failing]
    search_fields = ["=id", "=seats__player__username"]
    ordering = ["-created_at"]
    show_full_result_count = False
    inlines = [Seats, Rulings]
    exclude = ["game"]
    readonly_fields = ["game_name", "ruling"]
    actions = ["try_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return Match.objects.listed_for(request.user.pk).prefetch_related("seats__player")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # The admin would otherwise filter by related columns that it does not show, such as a live seed.
        return lookup in ("status__exact", "rated__exact", "origin__exact", "game", Failing.parameter_name)

    @admin.display(description=_("game"), ordering="game")
    def game_name(self, match: Match) -> str:
        return game_name(match.game)

    @admin.display(description=_("players"))
    def players(self, match: Match) -> str:
        return ", ".join(str(seat.player or "–") for seat in match.seats.all())

    @admin.display(description=_("ruling"))
    def ruling(self, match: Match) -> str:
        if match.started_at is None:
            return ""
        return format_html(
            '<a href="{}">{}</a>', reverse("organiser:ruling", args=[match.pk]), _("Rule, correct or void")
        )

    @admin.action(description=_("Have the referee try these again now"))
    def try_again(self, request: HttpRequest, queryset: QuerySet[Match]) -> None:
        resolving.try_again(list(queryset.values_list("pk", flat=True)))
