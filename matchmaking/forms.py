"""The form that joins the queue. Every field but the pace may be left out, so that a bare button is enough."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from foundation.text.wording import duration
from games.pages.table_forms import LENGTHS, seat_choices
from games.rules.contract import Game
from matchmaking.models import Wish
from matchmaking.wishes import WishTerms

# Few choices, so that those who wait want the same.
CLOCK_OF = {"live": 60, "daily": 86_400}
USUAL_WAIT_FOR_BOTS = {"live": 60, "daily": 8 * 3_600}
WAITS_FOR_BOTS = (10, 60, 300, 3_600, 8 * 3_600, 86_400)
NEVER = "never"
TABLE_COUNTS = range(1, 11)


class WishForm(forms.Form):
    pace = forms.ChoiceField(
        label=_("Pace"),
        choices=[("live", _("Live: 1 minute a turn")), ("daily", _("Slow: 1 day a turn"))],
        initial="daily",
        widget=forms.RadioSelect,
    )
    seats = forms.TypedChoiceField(label=_("Table size"), coerce=int, required=False)
    length = forms.ChoiceField(
        label=_("Length"), choices=LENGTHS, initial="short", required=False, widget=forms.RadioSelect
    )
    tables = forms.TypedChoiceField(
        label=_("How many tables"), choices=[(count, count) for count in TABLE_COUNTS], coerce=int, required=False
    )
    keep = forms.BooleanField(label=_("Keep me playing: when a table ends, find me another"), required=False)
    bots_after = forms.ChoiceField(label=_("House bots fill the empty seats after"), required=False)
    outside_bots = forms.BooleanField(label=_("Other people's bots may sit with me"), required=False)

    def __init__(self, game: Game[Any], data: Any = None, earlier: Wish | None = None) -> None:
        super().__init__(data, initial=_values_of(game, earlier) if earlier else {}, label_suffix="")
        self.game = game
        waits = [
            ("", _("1 minute if live, 8 hours if slow")),
            *[(str(seconds), duration(seconds)) for seconds in WAITS_FOR_BOTS],
            (NEVER, _("Never: wait for players")),
        ]
        self.fields["seats"].choices = seat_choices(game)  # type: ignore[attr-defined]
        self.fields["bots_after"].choices = waits  # type: ignore[attr-defined]

    def terms(self) -> WishTerms:
        chosen = self.cleaned_data
        return WishTerms(
            game=self.game.key,
            seats=chosen["seats"] or self.game.min_seats,
            per_turn=CLOCK_OF[chosen["pace"]],
            options={} if chosen["length"] == "full" else self.game.short_options,
            tables=chosen["tables"] or 1,
            keep=chosen["keep"],
            bots_after=self._bots_after(),
            outside_bots=chosen["outside_bots"],
        )

    def _bots_after(self) -> int | None:
        chosen = self.cleaned_data["bots_after"]
        if chosen == NEVER:
            return None
        return int(chosen) if chosen else USUAL_WAIT_FOR_BOTS[self.cleaned_data["pace"]]


def _values_of(game: Game[Any], wish: Wish) -> dict[str, Any]:
    pace = "live" if wish.is_live else "daily"
    values = {
        "pace": pace,
        "seats": wish.seats,
        "length": "full" if wish.options == game.settle(wish.seats, {}) else "short",
        "tables": wish.tables,
        "keep": wish.keep,
        "outside_bots": wish.outside_bots,
    }
    if wish.bots_after is None:
        values["bots_after"] = NEVER
    elif wish.bots_after != USUAL_WAIT_FOR_BOTS[pace]:
        values["bots_after"] = wish.bots_after
    return values
