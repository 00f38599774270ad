"""The form of an act that is declared with `@organiser_act`."""

from inspect import Parameter
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from tournaments.actions.acts.definition import OrganiserAct, Wording
from tournaments.log import Intent
from tournaments.models.log import PRIVATE_KINDS
from tournaments.organiser.acts.base import LONGEST_MENU, ActForm, NamesField, player_field
from tournaments.organiser.fields import reason_field


class DeclaredForm(ActForm):
    """Subclass it only for an act that needs more than one plain field for each parameter."""

    declared_act: ClassVar[OrganiserAct[Any]]

    def prepare(self) -> None:
        if statuses := self.declared_act.declared.entry_statuses:
            self.offer_players("player", self.tournament.entries.filter(status__in=statuses))

    def arguments(self) -> dict[str, Any]:
        names = [parameter.name for parameter in self.declared_act.parameters]
        return {name: self.cleaned_data[name] for name in names if name in self.cleaned_data}

    def perform(self, intent: Intent) -> object:
        return self.declared_act(self.tournament, intent, **self.arguments())


def form_for(act: OrganiserAct[Any], base: type[DeclaredForm] = DeclaredForm) -> type[DeclaredForm]:
    """If `base` has fields of its own, they are used instead of the plain ones."""
    declared, wording = act.declared, act.declared.wording
    attributes: dict[str, Any] = {
        "declared_act": act,
        "title": wording.title,
        "explanation": wording.explanation,
        "explanation_in_person": wording.explanation_in_person,
        "button": wording.title if wording.button is None else wording.button,
        "done": wording.done,
        "is_grave": declared.is_grave,
        "reason": reason_field(required=declared.needs_reason),
    }
    if declared.kind in PRIVATE_KINDS:
        attributes["reason"].help_text = _("It goes in the log, where only you and staff see it.")
    if wording.unneeded is not None:
        attributes["unneeded"] = wording.unneeded
    if declared.entry_statuses:
        attributes["returns_to"] = "entrants"
    if base.base_fields.keys() == DeclaredForm.base_fields.keys():
        for parameter in act.parameters:
            attributes[parameter.name] = _plain_field(parameter, wording)
    return type(base.__name__, (base,), attributes)


def _plain_field(parameter: Parameter, wording: Wording) -> forms.Field:
    options: dict[str, Any] = {
        "label": wording.labels.get(parameter.name),
        "help_text": wording.help_texts.get(parameter.name, ""),
        "required": parameter.default is parameter.empty,
    }
    if parameter.name not in wording.labels:
        options["widget"] = forms.HiddenInput
    if parameter.name == "player":
        return player_field(**options)
    if parameter.annotation is str:
        return forms.CharField(max_length=100, **options)
    if parameter.annotation is bool:
        return forms.BooleanField(**options)
    if parameter.annotation == list[str]:
        return NamesField(most=LONGEST_MENU, **options)
    if parameter.annotation is float:
        return forms.FloatField(**options)
    return forms.IntegerField(min_value=-(2**31), max_value=2**31, **options)
