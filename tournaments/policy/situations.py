"""A confirmation holds only for the situation that its page described.

The page notes the facts that it rests on, in a hidden field. The service compares them under the tournament's lock.
"""

from collections.abc import Iterable
from enum import StrEnum
from hashlib import sha256

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.refusals import Refusal
from tournaments.models import Entry, Tournament
from tournaments.policy import plans


class Fact(StrEnum):
    PHASE = "phase"  # yet to start, running or over
    STAGE = "stage"
    ROUND = "round"
    SETTINGS = "settings"
    ENTRY = "entry"  # the status of the player concerned


_CHANGES = {
    Fact.PHASE: gettext_lazy("The tournament has started or ended since this page was opened."),
    Fact.STAGE: gettext_lazy("Another stage has started since this page was opened."),
    Fact.ROUND: gettext_lazy("Another round has started since this page was opened."),
    Fact.SETTINGS: gettext_lazy("The tournament's settings have changed since this page was opened."),
    Fact.ENTRY: gettext_lazy("The entry has changed since this page was opened."),
}


def describe(tournament: Tournament, facts: Iterable[Fact], entry: Entry | None = None) -> str:
    return " ".join(f"{fact}={_value(fact, tournament, entry)}" for fact in facts)


def check(tournament: Tournament, described: str, entry: Entry | None = None) -> None:
    """Refuse if the facts have changed since the page was shown. An API request names none, so it always passes."""
    seen = dict(part.partition("=")[::2] for part in described.split())
    for fact in Fact:
        if fact in seen and seen[fact] != _value(fact, tournament, entry):
            advice = _("Nothing was done. Look again, and confirm if you still want it.")
            raise Refusal(409, "situation_changed", f"{_CHANGES[fact]} {advice}")


def _value(fact: Fact, tournament: Tournament, entry: Entry | None) -> str:
    if fact == Fact.PHASE:
        if tournament.is_coming:
            return "coming"
        return "over" if tournament.is_over else "running"
    if fact == Fact.SETTINGS:
        return sha256(msgspec.json.encode(plans.plan_of(tournament), order="sorted")).hexdigest()[:16]
    if fact == Fact.ENTRY:
        return entry.status if entry else ""
    latest = tournament.rounds.latest_started()
    if fact == Fact.STAGE:
        return str(latest.stage if latest else 0)
    return str(latest.pk if latest else 0)
