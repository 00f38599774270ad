"""Forms for inviting and seeding by a season's table."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tournaments.actions.acts.finals import MOST_PLACES
from tournaments.log import Intent
from tournaments.models import Act, Season
from tournaments.organiser.acts.declared import DeclaredForm

SEASONS_OFFERED = 200


def _season_choices() -> list[tuple[str, str]]:
    """Every table is public, so any season will do."""
    return list(Season.objects.order_by("-created_at").values_list("pk", "name")[:SEASONS_OFFERED])


class InviteFromSeason(DeclaredForm):
    returns_to = "entrants"
    season = forms.ChoiceField(label=_("Season"), choices=_season_choices)
    top = forms.IntegerField(label=_("How many places from the top"), min_value=1, max_value=MOST_PLACES)

    def prepare(self) -> None:
        self.initial.setdefault("season", self.tournament.seeded_from_id or self.tournament.season_id)
        self.initial["top"] = self.tournament.capacity or 8

    def perform(self, intent: Intent) -> object:
        act = super().perform(intent)
        if isinstance(act, Act) and (count := act.details["left_out"]):
            sentence = gettext("%(count)s of them cannot play in this tournament. The rest are on the list.")
            self.done = sentence % {"count": count}  # type: ignore[misc]
        return act


class SeedFromSeason(DeclaredForm):
    season = forms.TypedChoiceField(
        label=_("Season"),
        choices=lambda: [("", gettext("No season")), *_season_choices()],
        empty_value=None,
        required=False,
    )

    def prepare(self) -> None:
        self.initial.setdefault("season", self.tournament.seeded_from_id or self.tournament.season_id)
