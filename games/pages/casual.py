"""Logging a casual game that was played with real cards."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.pages.viewer import player_of
from foundation.idempotency import form_key
from foundation.refusals import Refusal
from games.pages.game_list import box_of, shelf
from games.pages.sheet_form import SheetForm
from games.play import casual_games


class CasualForm(SheetForm):
    """A row for every seat that the game can have. Those with no name are left out."""

    rated = forms.BooleanField(required=False, initial=True)

    def __init__(self, data: Any, seats: int, own_name: str) -> None:
        super().__init__(data, seats, initial={"name0": own_name})
        for seat in range(seats):
            self.fields[f"name{seat}"] = forms.CharField(max_length=100, required=False)

    @property
    def rows(self) -> list[dict[str, forms.BoundField]]:
        return [{part: self[f"{part}{seat}"] for part in ("name", "place", "score")} for seat in range(self.seats)]

    def clean(self) -> None:
        if self.errors:
            return
        named = [seat for seat in range(self.seats) if self.cleaned_data[f"name{seat}"]]
        if len(named) < 2:
            raise forms.ValidationError(_("Name at least one other member, who can confirm the result."))
        self.names = [self.cleaned_data[f"name{seat}"].lstrip("@") for seat in named]
        self.ranks, self.scores = self.result_for(named)


@login_required
def log_game(request: HttpRequest, game: str) -> HttpResponse:
    box, player = box_of(game), player_of(request)
    form = CasualForm(request.POST if request.method == "POST" else None, box.rules.max_seats, player.username)
    status = 422 if form.errors else 200
    if form.is_valid():
        rated, now = form.cleaned_data["rated"], timezone.now()
        try:
            match, _is_new = casual_games.log_game(
                player, game, form.names, form.ranks, form.scores, now, rated=rated, key=form_key(request)
            )
            return redirect("report", match.pk)
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
            status = refusal.status
    return render(request, "games/tables/casual.html", {"box": box, "shelf": shelf(), "form": form}, status=status)
