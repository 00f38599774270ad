"""Correcting and voiding results from the ledger's side, whether they were played here or imported."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Min, QuerySet

from accounts.models import User
from games.play import rulings
from ratings.ledger import intake, writing
from ratings.ledger.preview import Preview, preview
from ratings.ledger.proposals import Amendment, Proposal
from ratings.models import Exclusion, Result


def correct(result: Result, ranks: Sequence[int] | None, reason: str, by: User, now: datetime) -> None:
    """Set the ranks, or with None void the result. For a match played here that is a ruling, which its players see."""
    if result.match_id:
        rulings.rule(result.match_id, ranks, reason, by, now)
    else:
        _amend_imported(result.pk, ranks)


def preview_correction(result: Result, ranks: Sequence[int] | None) -> Preview:
    if result.match:
        return intake.preview_ruling(result.match, ranks)
    amendment = Amendment("", list(ranks)) if ranks else Amendment(Exclusion.VOID.value)
    return preview(Proposal(result.ledger_id, amended={result.pk: amendment}))


def preview_voiding(results: QuerySet[Result], *, void: bool) -> dict[str, Preview]:
    """What `set_imported_void` would do, by game."""
    amendment = Amendment(Exclusion.VOID.value if void else "")
    proposals: dict[str, Proposal] = {}
    for game, pk in results.filter(match=None).order_by("ledger", "pk").values_list("ledger", "pk"):
        proposals.setdefault(game, Proposal(game)).amended[pk] = amendment
    return {game: preview(proposal) for game, proposal in proposals.items()}


@transaction.atomic
def _amend_imported(result_id: int, ranks: Sequence[int] | None) -> None:
    writing.lock_ledgers()
    result = Result.objects.select_related("ledger").get(pk=result_id)
    writing.amend(result.ledger, result, ranks or result.ranks, "" if ranks else Exclusion.VOID)


@transaction.atomic
def set_imported_void(results: QuerySet[Result], *, void: bool) -> list[int]:
    """Void imported results, or count them again. Gives the ids of those that changed."""
    writing.lock_ledgers()
    exclusion = Exclusion.VOID if void else ""
    changing = results.filter(match=None).exclude(exclusion=exclusion).order_by()
    for game, since in changing.values_list("ledger").annotate(Min("played_at")):
        writing.mark_stale(writing.locked_ledger(game), since)
    changed = list(changing.values_list("pk", flat=True))
    changing.update(exclusion=exclusion)
    return changed
