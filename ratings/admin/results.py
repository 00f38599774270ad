"""Admin pages that correct and void results, each after a preview."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Regex
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.pages.viewer import player_of
from foundation.db.batches import batches
from foundation.refusals import Refusal
from games.boards import game_name
from ratings.admin.base import ServicePages
from ratings.admin.forms import CorrectionForm, ReasonForm
from ratings.ledger import corrections
from ratings.ledger.players import names_of, players_named
from ratings.models import Exclusion, Result


class NamedResults(ChangeList):
    """Looks up a whole page's players at once."""

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        names = names_of(player for result in self.result_list for player in result.players)
        for result in self.result_list:
            result.names = [names[player].name for player in result.players]


@admin.register(Result)
class ResultAdmin(ServicePages):
    list_display = ["label", "ledger", "counts", "day", "places"]
    list_filter = ["ledger", "exclusion", "over_limit", "source"]
    search_fields = ["=label"]
    search_help_text = gettext_lazy("A match's id, or a player's name or part of it.")
    ordering = ["-played_at", "-pk"]
    actions = ["void_imported", "count_imported"]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return NamedResults

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Result], search_term: str
    ) -> tuple[QuerySet[Result], bool]:
        by_label, _duplicates = super().get_search_results(request, queryset, search_term)
        if not (player_ids := players_named(search_term)):
            return by_label, False
        # SQLite cannot look inside a JSON list, so the list is searched as text.
        seated = Regex(Cast("players", TextField()), rf"\D({'|'.join(map(str, player_ids))})\D")
        return by_label | queryset.filter(seated), False

    @admin.display(description=gettext_lazy("places"))
    def places(self, result: Any) -> str:
        return format_html_join(
            "", '<div class="nowrap">{}. {}</div>', sorted(zip(result.ranks, result.names, strict=True))
        )

    @admin.display(description=gettext_lazy("played"), ordering="played_at")
    def day(self, result: Result) -> str:
        """In UTC. Otherwise a file's date with no time would show as the day before, west of Greenwich."""
        return date_format(result.played_at, "DAY")

    @admin.display(description=gettext_lazy("counts"), boolean=True)
    def counts(self, result: Result) -> bool:
        return not (result.exclusion or result.over_limit)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        result: Result = self.row(request, object_id)
        if result.match and not result.match.friendly:  # later tables may depend on it
            return redirect("organiser:ruling", result.match_id)
        names, moves = names_of(result.players), None
        seated = [names[player].name for player in result.players]
        form = CorrectionForm(request.POST or None, seated, result.ranks, void=result.exclusion == Exclusion.VOID)
        try:
            # What is confirmed must be what was previewed.
            if form.is_valid() and request.POST.get("confirm") == str(form.ranks()):
                return self.corrected(request, result, form)
            moves = corrections.preview_correction(result, form.ranks()) if form.is_valid() else None
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
        title, previewed = _("Correct match %(match)s") % {"match": result.label}, moves and str(form.ranks())
        return self.page(request, "correct", title, result=result, form=form, preview=moves, previewed=previewed)

    def corrected(self, request: HttpRequest, result: Result, form: CorrectionForm) -> HttpResponse:
        reason = form.cleaned_data["reason"]
        corrections.correct(result, form.ranks(), reason, player_of(request), timezone.now())
        self.log_change(request, result, f"{result.ranks} → {form.ranks() or Exclusion.VOID.value}: {reason}")
        self.message_user(request, _("The ratings are being worked out."))
        return redirect("admin:ratings_result_changelist")

    @admin.action(description=gettext_lazy("Void the selected imported results"), permissions=["change"])
    def void_imported(self, request: HttpRequest, results: QuerySet[Result]) -> HttpResponse | None:
        return self.set_void(request, results, _("Void the selected imported results"), void=True)

    @admin.action(description=gettext_lazy("Count the selected imported results again"), permissions=["change"])
    def count_imported(self, request: HttpRequest, results: QuerySet[Result]) -> HttpResponse | None:
        return self.set_void(request, results, _("Count the selected imported results again"), void=False)

    def set_void(
        self, request: HttpRequest, results: QuerySet[Result], title: str, *, void: bool
    ) -> HttpResponse | None:
        form = ReasonForm(request.POST if "confirm" in request.POST else None)
        if form.is_valid():
            changed = corrections.set_imported_void(results, void=void)
            outcome = Exclusion.VOID.value if void else "counted"
            message = f"{outcome}: {form.cleaned_data['reason']}"
            for batch in batches(changed):
                rows = Result.objects.filter(pk__in=batch)
                LogEntry.objects.log_actions(player_of(request).pk, rows, CHANGE, message)
            self.message_user(request, _("Results changed: %(count)s.") % {"count": len(changed)})
            return None
        previews = [(game_name(game), moves) for game, moves in corrections.preview_voiding(results, void=void).items()]
        return self.page(request, "void", title, count=results.filter(match=None).count(), previews=previews, form=form)
