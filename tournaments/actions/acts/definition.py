"""How an organiser's act is declared. Its API route and body, its form and its rules in the log follow from this."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, Generic, ParamSpec, TypeAlias

from msgspec import Meta

from tournaments import log
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Tournament

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

Text: TypeAlias = "_StrOrPromise"
Id = Annotated[int, Meta(ge=1, le=2**53)]
P = ParamSpec("P")


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What the organiser's page and the log say about an act."""

    title: Text
    explanation: Text = ""
    explanation_in_person: Text = ""  # said instead where the cards are real
    button: "Text | None" = None  # the title, if left out
    done: Text
    unneeded: "Text | None" = None  # said instead of `done` when nothing changed
    labels: Mapping[str, Text] = field(default_factory=dict)  # a parameter with no label is a hidden field
    help_texts: Mapping[str, Text] = field(default_factory=dict)
    in_log: Text = ""  # may use %(player)s, %(other)s and the keys of `act.details`


@dataclass(frozen=True, kw_only=True)
class Declaration:
    kind: ActKind
    summary: str  # of the API route
    wording: Wording
    body_name: str = ""  # in the OpenAPI schema, if not the act's own name
    needs_reason: bool = False
    # Doing it twice would have twice the effect, so an identical request soon after counts as a repeat.
    adds_up: bool = False
    # What makes two requests identical, if not their arguments. It takes the tournament, the intent and the arguments.
    identity: Callable[..., tuple[object, ...]] | None = None
    is_grave: bool = False  # its button is red
    offered: Callable[[Tournament], bool] | None = None  # when the organiser's overview has a button for it
    entry_statuses: tuple[str, ...] = ()  # for an act on one entrant: who is in the menu for `player`

    def __call__(self, function: Callable[Concatenate[Tournament, Intent, Act, P], bool]) -> "OrganiserAct[P]":
        act = OrganiserAct(self, function)
        ORGANISER_ACTS[self.kind] = act
        return act


# Decorates `function(tournament, intent, act, ...)`, which runs under the tournament's lock, fills in `act` (its line
# of the log) and says whether it changed anything.
organiser_act = Declaration


class OrganiserAct(Generic[P]):
    def __init__(
        self, declared: Declaration, function: Callable[Concatenate[Tournament, Intent, Act, P], bool]
    ) -> None:
        self.declared = declared
        self.function = function
        self.slug = declared.kind.replace("_", "-")
        self.description = inspect.getdoc(function) or ""
        self.parameters = list(inspect.signature(function).parameters.values())[3:]

    def __call__(self, tournament: Tournament, intent: Intent, /, *args: P.args, **kwargs: P.kwargs) -> Act | None:
        """Gives its line of the log: the earlier one for a repeat, or None if there was nothing to change."""
        given = inspect.Signature(self.parameters).bind(*args, **kwargs)
        given.apply_defaults()
        identity = tuple(given.arguments.values())
        if self.declared.identity:
            identity = self.declared.identity(tournament, intent, *identity)
        return log.perform(
            tournament,
            intent,
            self.declared.kind,
            lambda act: self.function(tournament, intent, act, *args, **kwargs),
            *identity,
            needs_reason=self.declared.needs_reason,
            adds_up=self.declared.adds_up,
        )


ORGANISER_ACTS: dict[str, OrganiserAct[Any]] = {}  # by kind
