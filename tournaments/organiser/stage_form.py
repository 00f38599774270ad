"""One stage of the tournament form."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tournaments import formats
from tournaments.formats.settings import ONLY_FOR, RANGES
from tournaments.formats.values import AUTO
from tournaments.models import Level
from tournaments.organiser.fields import DurationField
from tournaments.pages.wording import FORMAT_NAMES, TIEBREAK_NAMES

TIEBREAKS_OFFERED = 4


def _count(name: str, **kwargs: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=RANGES[name][0], max_value=RANGES[name][1], required=False, **kwargs)


class StageForm(forms.Form):
    """Settings that the chosen format does not use are hidden by the stylesheet, and ignored here."""

    format = forms.ChoiceField(label=_("Format"), choices=list(FORMAT_NAMES.items()))
    table_size = forms.IntegerField(label=_("Players at a table"), min_value=2)
    rounds = _count("rounds", label=_("Rounds"))
    cut = _count("cut", label=_("Players who qualify"), help_text=_("The best so far. Empty means everyone."))
    round_limit = DurationField(
        *RANGES["round_limit"],
        label=_("Longest that a round may last"),
        help_text=_("This is what guarantees an end date. Empty means no limit."),
        required=False,
    )
    matches_per_table = _count(
        "matches_per_table",
        label=_("Matches at each table"),
        help_text=_("They are played side by side with the seats rotated, so more matches mean less luck."),
    )
    advance = forms.IntegerField(
        label=_("Players who go on from each table"), help_text=_("Empty means half."), min_value=1, required=False
    )
    groups = _count("groups", label=_("Groups"))
    at_once = forms.BooleanField(
        label=_("Play all the rounds at once"),
        help_text=_("One visit serves every table, and nobody waits for the slowest. The limit is for all the rounds."),
        required=False,
    )
    rivals = forms.ChoiceField(label=_("The house bots' strength"), choices=Level.choices, required=False)
    pool = _count(
        "pool",
        label=_("Pool for each deal"),
        help_text=_(
            "Each deal is drawn from so many, so a second account learns less. Empty means one for every ten players."
        ),
    )
    reset = forms.BooleanField(label=_("Play a second final if the lower bracket's player wins"), required=False)

    def __init__(self, data: Any, index: int, stage: Mapping[str, Any], most_seats: int | None = None) -> None:
        tiebreaks = stage.get("tiebreaks", formats.DEFAULT_TIEBREAKS)
        initial = {"matches_per_table": 1, "groups": 1, "reset": True, "rivals": "normal", "pool": 1, **stage}
        if initial["pool"] == AUTO or stage.get("format") != "duplicate":
            initial["pool"] = None
        initial |= {f"tiebreak{place}": name for place, name in enumerate(tiebreaks, 1)}
        super().__init__(data, prefix=f"stage{index}", initial=initial, label_suffix="")
        self.index, self.most_seats = index, most_seats
        for place in range(1, len(formats.TIEBREAKS) + 1):
            name = f"tiebreak{place}"
            if place <= TIEBREAKS_OFFERED or name in initial or self.add_prefix(name) in self.data:
                self.fields[name] = forms.ChoiceField(
                    label=gettext("Tie-break %(number)s") % {"number": place},
                    choices=[("", "–"), *TIEBREAK_NAMES.items()],
                    required=False,
                )

    @property
    def tiebreak_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("tiebreak")]

    def clean(self) -> None:
        chosen = self.cleaned_data
        for name, users in ONLY_FOR.items():
            if chosen.get("format") not in users:
                self.errors.pop(name, None)
                chosen.pop(name, None)
        if chosen.get("format") == "swiss" and chosen.get("rounds", 0) is None:
            self.add_error("rounds", gettext("A Swiss needs a number of rounds."))
        if chosen.get("format") == "duplicate" and chosen.get("round_limit", 0) is None:
            self.add_error("round_limit", gettext("A duplicate stage has no turn clock, so it needs a limit."))
        if self.most_seats and chosen.get("table_size", 0) > self.most_seats:
            self.add_error("table_size", gettext("This game seats at most %(most)s.") % {"most": self.most_seats})
        if (chosen.get("advance") or 0) >= chosen.get("table_size", float("inf")):
            self.add_error("advance", gettext("Fewer must go on than sit at the table."))

    def stage(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        tiebreaks = dict.fromkeys(filter(None, (chosen[field.name] for field in self.tiebreak_fields)))
        settings = {
            name: chosen[name] for name in formats.Stage.__struct_fields__ if chosen.get(name) not in (None, "")
        }
        if settings["format"] == "duplicate":
            settings.setdefault("pool", AUTO)
        return settings | {"tiebreaks": list(tiebreaks)}
