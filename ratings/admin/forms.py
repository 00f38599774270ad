"""The forms of the ratings' admin pages."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.play.rulings import MAX_REASON
from ratings.import_export.links import suggested_links
from ratings.import_export.plan import Plan

MOST_NAMES_TO_LINK = 500  # Django takes 1,000 fields in a form


class AccountField(forms.CharField):
    """A user name, typed: a list of every account would be too long."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=100, **options)

    def clean(self, value: Any) -> User | None:
        if not (name := super().clean(value)):
            return None
        if (user := User.objects.named(name).first()) is None:
            raise forms.ValidationError(gettext("There is no player named “%(name)s”.") % {"name": name})
        return user


class ReviewForm(forms.Form):
    """An account for each of the names that play most, and what to make of matches that differ from earlier ones."""

    differing = forms.ChoiceField(
        label=_("What are they?"),
        widget=forms.RadioSelect,
        choices=[("corrections", _("Corrections: replace the earlier ones")), ("new", _("Other matches: keep both"))],
        error_messages={"required": _("Say whether these are corrections or other matches.")},
    )

    def __init__(self, data: Any, plan: Plan) -> None:
        super().__init__(data)
        if not plan.corrections:
            del self.fields["differing"]
        self.matches = Counter(plan.names)
        shown = sorted((name for name, _count in self.matches.most_common(MOST_NAMES_TO_LINK)), key=str.casefold)
        self.names = {f"link-{sha256(name.encode()).hexdigest()[:16]}": name for name in shown}
        suggested = suggested_links(shown)
        for key, name in self.names.items():
            self.fields[key] = AccountField(label=name, initial=suggested[name])

    @property
    def name_rows(self) -> list[tuple[forms.BoundField, int]]:
        return [(self[key], self.matches[name]) for key, name in self.names.items()]

    @property
    def names_not_shown(self) -> int:
        return len(self.matches) - len(self.names)

    def links(self) -> dict[str, User | None]:
        return {name: self.cleaned_data[key] for key, name in self.names.items() if key in self.data}


class LinkForm(forms.Form):
    account = AccountField(label=_("Account"), help_text=_("A user name. Leave it empty to keep this name apart."))


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=MAX_REASON, widget=forms.TextInput({"class": "vTextField"}))


class CorrectionForm(ReasonForm):
    def __init__(self, data: Any, names: Sequence[str], ranks: Sequence[int], *, void: bool) -> None:
        super().__init__(data)
        self.seats = [f"rank-{seat}" for seat in range(len(names))]
        for key, name, rank in zip(self.seats, names, ranks, strict=True):
            self.fields[key] = forms.IntegerField(
                label=name, initial=rank, min_value=1, max_value=max(len(names), *ranks)
            )
        self.fields["void"] = forms.BooleanField(label=_("Void this match"), initial=void, required=False)
        self.order_fields([*self.seats, "void", "reason"])

    def ranks(self) -> list[int] | None:
        return None if self.cleaned_data["void"] else [self.cleaned_data[key] for key in self.seats]
