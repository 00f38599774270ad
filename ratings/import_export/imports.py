"""Uploading a results file, and confirming it once staff have seen what it would do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.db.batches import batches
from foundation.db.bulk_writes import paced
from foundation.refusals import Refusal
from ratings.files import PastMatch, Results
from ratings.import_export.links import (
    Links,
    check_proposed_links,
    check_saved_links,
    propose_links,
    save_names,
    suggested_links,
)
from ratings.import_export.plan import Plan, plan_import
from ratings.ledger.preview import Preview, preview
from ratings.ledger.proposals import Amendment, Proposal
from ratings.ledger.replay import Entry
from ratings.ledger.writing import locked_ledger, mark_stale
from ratings.models import Import, Ledger, Result

SAVED_AT_ONCE = 300


def upload(game: str, file_name: str, contents: bytes, uploaded_by: User | None = None) -> Import:
    ledger = Ledger.objects.get_or_create(game=game)[0]
    return Import.objects.create(ledger=ledger, file_name=file_name[:200], contents=contents, uploaded_by=uploaded_by)


def discard(source: Import) -> None:
    """An import that was cut short keeps the matches that it saved, so that they can be found and voided."""
    waiting = Import.objects.filter(pk=source.pk, confirmed_at=None)
    if source.results.exists():
        waiting.update(confirmed_at=timezone.now(), contents=b"")
    else:
        waiting.delete()


def preview_import(source: Import, plan: Plan, links: Links, *, correcting: bool) -> Preview:
    plan = _decided(plan, correcting=correcting)
    return preview(_proposal(source.ledger_id, plan, _all_links(plan, links)))


def confirm(source: Import, results: Results, links: Links, now: datetime, *, correcting: bool) -> Plan:
    """Save the file's matches. A name that `links` leaves out gets its suggested link.

    A match that differs from an earlier one of its number and date replaces it if `correcting`, and else is new.
    Everything is checked first, and then saved in short transactions. If that is cut short, confirming again adds
    only what is missing.
    """
    saver = _Saver(source, _last_result())
    saver.check_turn()
    plan = _decided(plan_import(source.ledger_id, results, now), correcting=correcting)
    links = _all_links(plan, links)
    _proposal(source.ledger_id, plan, links)
    players = save_names(links)
    for batch in paced(batches([*plan.corrections.items(), *((None, match) for match in plan.new)], SAVED_AT_ONCE)):
        saver.save([_result(source, pk, match, players) for pk, match in batch])
    Import.objects.filter(pk=source.pk, confirmed_at=None).update(confirmed_at=now, contents=b"")
    return plan


def _decided(plan: Plan, *, correcting: bool) -> Plan:
    if correcting:
        return plan
    new = sorted([*plan.new, *plan.corrections.values()], key=lambda match: match.line)
    return replace(plan, new=new, corrections={})


def _all_links(plan: Plan, chosen: Links) -> Links:
    suggested = suggested_links(dict.fromkeys(plan.names))
    return {name: chosen.get(name, user) for name, user in suggested.items()}


def _proposal(game: str, plan: Plan, links: Links) -> Proposal:
    """What the import would do. It is refused if two names at one table would be the same account."""
    proposal = Proposal(game)
    players = propose_links(proposal, links)
    tables = []
    for pk, match in plan.corrections.items():
        seated = [players[name] for name in match.players]
        proposal.amended[pk] = Amendment(ranks=list(match.ranks), players=seated)
        tables.append((match.id, seated))
    for match in plan.new:
        seated = [players[name] for name in match.players]
        proposal.imported.append(Entry(0, match.played_at, seated, match.ranks, length=match.length))
        tables.append((match.id, seated))
    check_proposed_links(proposal, tables)
    return proposal


def _result(source: Import, pk: int | None, match: PastMatch, players: Mapping[str, int]) -> Result:
    return Result(
        pk,
        ledger_id=source.ledger_id,
        source=source,
        label=match.id,
        played_at=match.played_at,
        players=[players[name] for name in match.players],
        ranks=match.ranks,
        length=match.length,
    )


def _last_result() -> int:
    return Result.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


@dataclass
class _Saver:
    source: Import
    last_seen: int  # the newest result that the plan knows of

    def check_turn(self) -> None:
        """Stop if another import has saved results meanwhile. Otherwise both might add the same match."""
        if not Import.objects.waiting().filter(pk=self.source.pk).exists():
            raise Refusal(409, "already_imported", _("This file has already been imported or discarded."))
        if Result.objects.filter(pk__gt=self.last_seen, ledger=self.source.ledger_id, match=None).exists():
            detail = _("Another import was being saved. Press Import again: only what is missing will be added.")
            raise Refusal(409, "import_under_way", detail)

    @transaction.atomic
    def save(self, rows: list[Result]) -> None:
        ledger = locked_ledger(self.source.ledger_id)
        self.check_turn()
        check_saved_links([(row.label, row.players) for row in rows])
        Result.objects.bulk_update([row for row in rows if row.pk], ["players", "ranks"])
        Result.objects.bulk_create([row for row in rows if not row.pk])
        mark_stale(ledger, min(row.played_at for row in rows))
        self.last_seen = _last_result()
