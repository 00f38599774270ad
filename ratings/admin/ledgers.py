"""The admin's list of ledgers, from which each is exported or rebuilt."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from ratings.admin.base import ServicePages
from ratings.import_export.export import exported_file
from ratings.ledger import storage, writing
from ratings.models import Ledger


@admin.register(Ledger)
class LedgerAdmin(ServicePages):
    list_display = ["game_name", "matches", "is_current", "download"]
    actions = ["rebuild"]

    @admin.display(description=_("game"), ordering="game")
    def game_name(self, book: Ledger) -> str:
        return str(book)

    @admin.display(description=_("rated matches"))
    def matches(self, book: Ledger) -> int:
        return storage.calibration_of(book).matches

    @admin.display(description=_("up to date"), boolean=True)
    def is_current(self, book: Ledger) -> bool:
        return book.stale_since is None

    @admin.display(description=_("results file"))
    def download(self, book: Ledger) -> str:
        return format_html('<a href="{}">{}</a>', reverse("admin:ratings_export", args=[book.pk]), _("Download CSV"))

    @admin.action(description=_("Work out the ratings afresh"), permissions=["change"])
    def rebuild(self, request: HttpRequest, books: QuerySet[Ledger]) -> None:
        for book in books:
            writing.request_rebuild(book.game)
        self.message_user(request, _("The ratings are being worked out."))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        game = self.row(request, object_id).game
        return redirect(f"{reverse('admin:ratings_result_changelist')}?ledger__game__exact={game}")

    def get_urls(self) -> list[URLPattern]:
        export = path("<str:game>/results.csv", self.admin_site.admin_view(self.export), name="ratings_export")
        return [export, *super().get_urls()]

    def export(self, request: HttpRequest, game: str) -> StreamingHttpResponse:
        ledger = self.row(request, game)
        headers = {"Content-Disposition": f'attachment; filename="{ledger.game}-results.csv"'}
        return StreamingHttpResponse([exported_file(ledger)], content_type="text/csv; charset=utf-8", headers=headers)
