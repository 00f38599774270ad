"""Reviewing a round before it starts."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.refusals import Refusal
from tournaments.actions.acts.definition import Id, Wording, organiser_act
from tournaments.actions.entering import entries
from tournaments.director import rounds
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Entry, Round, Tournament


def _swap_identity(tournament: Tournament, intent: Intent, players: tuple[str, str]) -> tuple[object, ...]:
    """What makes two swaps the same request. Swapping the same players in a later draft is a new one."""
    latest_round = tournament.rounds.order_by("pk").values_list("pk", flat=True).last()
    return sorted(players), None if intent.key else latest_round


@organiser_act(
    kind=ActKind.SWAP,
    summary="Swap two seats in the draft",
    body_name="SeatSwap",
    needs_reason=True,
    adds_up=True,
    identity=_swap_identity,
    wording=Wording(
        title=gettext_lazy("Swap the two seats"),
        done=gettext_lazy("The seats are swapped."),
        in_log=gettext_lazy("%(player)s and %(other)s changed seats."),
    ),
)
def swap(tournament: Tournament, intent: Intent, act: Act, players: tuple[str, str]) -> bool:
    """Exchange two players' seats in the draft. They may be at one table, and one may have a bye."""
    draft = tournament.rounds.draft()
    if draft is None:
        raise Refusal(409, "no_draft", _("No round is waiting as a draft."))
    first, second = (entries.entry_named(tournament, name) for name in players)
    if first == second:
        raise Refusal(422, "same_player", _("Choose two different players."))
    _exchange(draft, first, second)
    act.player, act.other, act.details = first.player, second.player, draft.position
    return True


@organiser_act(
    kind=ActKind.PUBLISH,
    summary="Start the draft round",
    body_name="Publication",
    wording=Wording(
        title=gettext_lazy("Publish the round"),
        explanation=gettext_lazy("The matches are dealt, the players are told and the clocks start."),
        explanation_in_person=gettext_lazy("The tables are shown, the members are told and the round begins."),
        done=gettext_lazy("The round has started."),
    ),
)
def publish(tournament: Tournament, intent: Intent, act: Act, round: Id | None = None) -> bool:
    """Start the draft. If `round` is the id of the draft that was reviewed, no other draft is started."""
    draft = tournament.rounds.draft()
    if round is not None and not tournament.rounds.filter(pk=round).exists():
        if draft is None:
            raise Refusal(409, "draft_changed", _("That draft is out of date, and was not published."))
        raise Refusal(409, "draft_changed", _("That draft has been drawn again. Look over the new one first."))
    if draft is None or round not in (None, draft.pk):
        return False
    if tournament.paused_at:
        raise Refusal(409, "paused", _("The tournament is paused. Resume it first."))
    act.details = draft.position
    rounds.publish(tournament, intent.now, held_up=True)
    return True


def _exchange(draft: Round, first: Entry, second: Entry) -> None:
    tables = [table for table in draft.tables.all() if {first.pk, second.pk}.intersection(table.entries)]
    slot_of = dict(draft.byes)
    for table in tables:
        slot_of.update(dict.fromkeys(table.entries, table.slot))
    for entry in first, second:
        if entry.pk not in slot_of:
            detail = _("%(name)s has no seat or bye in this round.") % {"name": entry.player.username}
            raise Refusal(422, "not_in_round", detail)
    if slot_of[first.pk].startswith("lower") != slot_of[second.pk].startswith("lower"):
        # One of them would be out after a single miss, and the other only after three.
        detail = _("A player in the upper bracket cannot change seats with one in the lower bracket.")
        raise Refusal(422, "different_brackets", detail)
    entry_for = {first.pk: second.pk, second.pk: first.pk}
    player_for = {first.player_id: second.player_id, second.player_id: first.player_id}
    for table in tables:
        table.entries = [entry_for.get(entry_id, entry_id) for entry_id in table.entries]
        table.players = [player_for.get(player_id, player_id) for player_id in table.players]
        table.reasons = [{"code": "swapped", "players": []}]
        table.save()
    draft.byes = [[entry_for.get(entry_id, entry_id), slot] for entry_id, slot in draft.byes]
    draft.save(update_fields=["byes"])
