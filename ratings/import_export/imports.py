"""Uploading a results file, and confirming it once staff have seen what it would do."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import cast

from django.db import transaction
from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from ratings.files import DateOrder, PastMatch, Results, read_results
from ratings.import_export.links import Links, check_apart, imported_players, link_names, suggested_links
from ratings.import_export.plan import Plan, plan_import
from ratings.ledger.writing import lock_ledgers, locked_ledger, mark_stale
from ratings.models import Import, Ledger, Result


def upload(game: str, file_name: str, contents: bytes) -> Import:
    return Import.objects.create(
        ledger=Ledger.objects.get_or_create(game=game)[0], file_name=file_name[:200], contents=contents
    )


def discard(source: Import) -> None:
    Import.objects.filter(pk=source.pk, confirmed_at=None).delete()


def choose_date_order(source: Import, order: DateOrder) -> None:
    source.date_order = order
    source.save(update_fields=["date_order"])


def results_in(source: Import) -> Results:
    """Raises `AmbiguousDates` until a needed date order is chosen."""
    return read_results(bytes(source.contents), date_order=cast(DateOrder, source.date_order) or None)


@transaction.atomic
def confirm(source: Import, results: Results, links: Links, now: datetime, *, correcting: bool) -> Plan:
    """Save the file's matches. A name that `links` leaves out gets its suggested link.

    A match that differs from an earlier one of its number and date replaces it if `correcting`, and else is new.
    """
    lock_ledgers()
    if not Import.objects.filter(pk=source.pk, confirmed_at=None).update(confirmed_at=now, contents=b""):
        raise Refusal(409, "already_imported", _("This file has already been imported."))
    plan = plan_import(source.ledger_id, results, now)
    if not correcting:
        plan = replace(plan, new=sorted([*plan.new, *plan.corrections.values()], key=lambda m: m.line), corrections={})
    names = dict.fromkeys(plan.names)
    link_names({name: links.get(name, user) for name, user in suggested_links(names).items()})
    if names:
        _save(source, plan, {name: player.pk for name, player in imported_players(names).items()})
    return plan


def _save(source: Import, plan: Plan, players: Mapping[str, int]) -> None:
    def result(match: PastMatch, pk: int | None = None) -> Result:
        facts = {"ledger_id": source.ledger_id, "label": match.id, "played_at": match.played_at, "ranks": match.ranks}
        return Result(pk, source=source, players=[players[name] for name in match.players], **facts)

    new, corrected = list(map(result, plan.new)), [result(match, pk) for pk, match in plan.corrections.items()]
    check_apart([(row.label, row.players) for row in new + corrected])
    Result.objects.bulk_update(corrected, ["players", "ranks"], batch_size=200)
    Result.objects.bulk_create(new, batch_size=1000)
    mark_stale(locked_ledger(source.ledger_id), min(row.played_at for row in new + corrected))
