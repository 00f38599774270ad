"""The fields in which a result is typed: for each seat a place, a score, or both."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from games.play.result_sheets import LARGEST_SCORE


class SheetForm(forms.Form):
    def __init__(self, data: Any, seats: int, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.seats = seats
        places = [(place, place) for place in range(1, seats + 1)]
        for seat in range(seats):
            self.fields[f"place{seat}"] = forms.TypedChoiceField(
                choices=places, coerce=int, empty_value=None, required=False, widget=forms.RadioSelect
            )
            self.fields[f"score{seat}"] = forms.IntegerField(
                min_value=-LARGEST_SCORE, max_value=LARGEST_SCORE, required=False
            )

    def result_for(self, seats: Collection[int], leavers: Collection[int] = ()) -> tuple[Any, Any]:
        """The ranks and the scores of these seats, each None if it was left empty. Raises `ValidationError`."""
        ranks = [self.cleaned_data.get(f"place{seat}") for seat in seats]
        scores = [self.cleaned_data.get(f"score{seat}") for seat in seats]
        has_ranks, has_scores = any(ranks), any(score is not None for score in scores)
        ranks = [rank or (len(ranks) if seat in leavers else None) for seat, rank in zip(seats, ranks, strict=True)]
        if (has_ranks and None in ranks) or (has_scores and None in scores) or not (has_ranks or has_scores):
            raise forms.ValidationError(_("Give every player a place, or every player a score."))
        return ranks if has_ranks else None, scores if has_scores else None

    @property
    def problem(self) -> str:
        return next((str(errors[0]) for errors in self.errors.values()), "")
