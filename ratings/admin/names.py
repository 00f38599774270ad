"""Admin pages that link an imported name to an account."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from ratings.admin.base import ServicePages
from ratings.admin.forms import LinkForm
from ratings.import_export.links import link_names
from ratings.models import Player


@admin.register(Player)
class ImportedNameAdmin(ServicePages):
    list_display = ["name", "linked_to"]
    list_filter = [("linked_to", admin.EmptyFieldListFilter)]
    search_fields = ["key", "name", "linked_to__user__username"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return Player.objects.filter(user=None).select_related("linked_to__user").order_by("key")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        player: Player = self.row(request, object_id)
        form = LinkForm(request.POST or None, initial={"account": player.linked_to})
        if form.is_valid():
            try:
                link_names({player.name: form.cleaned_data["account"]})
            except Refusal as refusal:
                form.add_error("account", refusal.detail)
            else:
                self.log_change(request, player, [{"changed": {"fields": ["account"]}}])
                self.message_user(request, _("The ratings are being worked out."))
                return redirect("admin:ratings_player_changelist")
        return self.page(request, "link", _("Link %(name)s to an account") % {"name": player.name}, form=form)
