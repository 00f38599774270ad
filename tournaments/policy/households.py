"""Where deals are shared, an owner and their bots get one entry between them: each could show the others the cards."""

from collections import Counter

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.models import HOLDING, Entry, EntryStatus, Tournament


class OneEntryOnly(Refusal):
    def __init__(self, name: str) -> None:
        detail = _("Everyone plays the same deals here, so an owner and their bots get one entry. %(name)s has it.")
        super().__init__(409, "one_entry_per_owner", detail % {"name": name})


def head_of(player: User) -> int:
    return player.owner_id or player.pk


def check_only_entry(tournament: Tournament, player: User, *, replacing: Entry | None = None) -> None:
    if not tournament.has_duplicate_stage:
        return
    head = head_of(player)
    others = _claims(tournament).filter(Q(player=head) | Q(player__owner=head)).exclude(player=player)
    if replacing:
        others = others.exclude(pk=replacing.pk)
    if name := others.values_list("player__username", flat=True).first():
        raise OneEntryOnly(name)


def names_by_head(tournament: Tournament) -> dict[int, str]:
    """Who has each household's entry. Empty where the rule does not apply."""
    if not tournament.has_duplicate_stage:
        return {}
    return dict(_claims(tournament).values_list(Coalesce("player__owner", "player"), "player__username"))


def check_field(tournament: Tournament) -> None:
    """For a tournament that is given a duplicate stage after players have entered."""
    if not tournament.has_duplicate_stage:
        return
    claims = list(_claims(tournament).values_list(Coalesce("player__owner", "player"), "player__username"))
    entries_of = Counter(head for head, _name in claims)
    if names := [name for head, name in claims if entries_of[head] > 1]:
        detail = _("In a duplicate stage an owner and their bots get one entry. Withdraw some of these: %(names)s.")
        raise Refusal(409, "one_entry_per_owner", detail % {"names": ", ".join(names[:20])}, field="stages")


def _claims(tournament: Tournament) -> QuerySet[Entry]:
    """After the start, leaving does not give the entry back: whoever had it may have seen the deals."""
    claims = Q(status__in=HOLDING)
    if tournament.started_at:
        claims |= Q(seed__isnull=False) | Q(status__in=[EntryStatus.REPLACED, EntryStatus.DISQUALIFIED])
    return tournament.entries.filter(claims)
