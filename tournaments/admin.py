"""Tournaments and entries in the admin, to read and search. Every change is made on the organiser's pages."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from foundation.admin import ReadOnly
from games.admin import ByGame
from games.boards import game_name
from tournaments.models import Entry, Tournament
from tournaments.pages.wording import format_name

PAGES = {
    "event": _("Manage"),
    "entrants": _("Entrants"),
    "matches": _("Results"),
    "settings": _("Settings"),
    "log": _("Log"),
}


@admin.register(Tournament)
class TournamentAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "game_name", "status", "organiser", "starts_at", "ends_by", "actions_on_it"]
    list_filter = ["status", ByGame, "rated"]
    list_select_related = ["organiser"]
    search_fields = ["=id", "name", "=organiser__username"]
    ordering = ["-starts_at"]
    fields = [
        "actions_on_it",
        *("name", "description", "organiser", "status", "ending", "ending_note", "game_name", "format", "per_turn"),
        *("rated", "admits", "invitation_only", "capacity", "edition", "time_zone"),
        *("created_at", "starts_at", "started_at", "paused_at", "ends_by", "finished_at"),
    ]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return redirect("organiser:create")

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # The permission to add would otherwise let the admin's "save as new" write a row.
        return redirect("organiser:create") if request.POST else super().changeform_view(request, *args, **kwargs)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("status__exact", "game", "rated__exact")

    @admin.display(description=_("game"), ordering="game")
    def game_name(self, tournament: Tournament) -> str:
        return game_name(tournament.game)

    @admin.display(description=_("format"))
    def format(self, tournament: Tournament) -> str:
        return format_name(tournament.stage_settings)

    @admin.display(description=_("actions"))
    def actions_on_it(self, tournament: Tournament) -> str:
        links = ((reverse(f"organiser:{page}", args=[tournament.pk]), label) for page, label in PAGES.items())
        return format_html_join(" · ", '<a href="{}">{}</a>', links)


@admin.register(Entry)
class EntryAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["player", "tournament", "status", "seed", "place", "entered_at", "manage"]
    list_filter = ["status"]
    list_select_related = ["player", "tournament"]
    search_fields = ["player__username", "tournament__name", "=tournament__id"]
    ordering = ["-pk"]
    readonly_fields = ["manage"]
    show_full_result_count = False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "status__exact"

    @admin.display(description=_("actions"))
    def manage(self, entry: Entry) -> str:
        page = reverse("organiser:entrants", args=[entry.tournament_id], query={"q": entry.player.username})
        return format_html('<a href="{}">{}</a>', page, _("Withdraw, substitute or adjust"))
