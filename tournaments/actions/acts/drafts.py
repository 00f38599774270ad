"""Reviewing a round before it starts."""

from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from tournaments import log
from tournaments.actions.entering import entries
from tournaments.director import rounds
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Entry, Round, Tournament


def swap(tournament: Tournament, intent: Intent, one: str, other: str) -> Act | None:
    """Exchange two players' seats in the draft. They may be at one table, and one may have a bye."""

    def deed(act: Act) -> bool:
        draft = tournament.rounds.draft()
        if draft is None:
            raise Refusal(409, "no_draft", _("No round is waiting as a draft."))
        first, second = entries.entry_named(tournament, one), entries.entry_named(tournament, other)
        if first == second:
            raise Refusal(422, "same_player", _("Choose two different players."))
        _exchange(draft, first, second)
        act.player, act.other, act.details = first.player, second.player, draft.position
        return True

    # The same two may well be swapped again in the next draft.
    drawn = tournament.rounds.order_by("pk").values_list("pk", flat=True).last()
    return log.perform(tournament, intent, ActKind.SWAP, deed, sorted([one, other]), None if intent.key else drawn)


def publish(tournament: Tournament, intent: Intent, round_id: int | None = None) -> Act | None:
    """Start the draft. Given the id of the one that was reviewed, it never starts another in its place."""

    def deed(act: Act) -> bool:
        draft = tournament.rounds.draft()
        if round_id is not None and not tournament.rounds.filter(pk=round_id).exists():
            raise Refusal(409, "draft_changed", _("That draft has been drawn again. Look over the new one first."))
        if draft is None or round_id not in (None, draft.pk):
            return False
        if tournament.paused_at:
            raise Refusal(409, "paused", _("The tournament is paused. Resume it first."))
        act.details = draft.position
        rounds.publish(tournament, intent.now, held_up=True)
        return True

    return log.perform(tournament, intent, ActKind.PUBLISH, deed, round_id)


def _exchange(draft: Round, first: Entry, second: Entry) -> None:
    tables = [table for table in draft.tables.all() if {first.pk, second.pk}.intersection(table.entries)]
    placed = {entry_id for table in tables for entry_id in table.entries} | {bye[0] for bye in draft.byes}
    for entry in first, second:
        if entry.pk not in placed:
            detail = _("%(name)s has no seat or bye in this round.") % {"name": entry.player.username}
            raise Refusal(422, "not_in_round", detail)
    entry_for = {first.pk: second.pk, second.pk: first.pk}
    player_for = {first.player_id: second.player_id, second.player_id: first.player_id}
    for table in tables:
        table.entries = [entry_for.get(entry_id, entry_id) for entry_id in table.entries]
        table.players = [player_for.get(player_id, player_id) for player_id in table.players]
        table.reasons = [{"code": "swapped", "players": []}]
        table.save()
    draft.byes = [[entry_for.get(entry_id, entry_id), slot] for entry_id, slot in draft.byes]
    draft.save(update_fields=["byes"])
