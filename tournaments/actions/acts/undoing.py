"""Taking back an extension or an adjustment."""

from datetime import timedelta

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.refusals import Refusal
from games.models import LiveMatch, LiveSeat
from games.play import clock_changes
from tournaments.actions.acts.definition import Id, Wording, organiser_act
from tournaments.director import round_limits, rounds
from tournaments.log import Intent
from tournaments.models import Act, ActKind, RoundStatus, Tournament
from tournaments.policy import access
from tournaments.queries import open_matches


@organiser_act(
    kind=ActKind.UNDO,
    summary="Take back an extension or an adjustment",
    body_name="Undoing",
    needs_reason=True,
    wording=Wording(
        title=gettext_lazy("Take it back"),
        explanation=gettext_lazy(
            "This works until players have used the extra time, or a later stage rests on the points."
        ),
        done=gettext_lazy("It is taken back."),
    ),
)
def undo(tournament: Tournament, intent: Intent, line: Act, act: Id) -> bool:
    """Refused once others rest on it: time that players have used, or points that have seeded a later stage."""
    earlier = tournament.acts.filter(pk=act).first()
    if earlier is None:
        raise Refusal(404, "not_found", _("This tournament's log has no such act."))
    if earlier.undone_at:
        return False
    if earlier.kind not in (ActKind.EXTEND, ActKind.ADJUST):
        raise Refusal(409, "not_reversible", _("Only an extension or an adjustment can be taken back."))
    (_take_back_time if earlier.kind == ActKind.EXTEND else _take_back_points)(tournament, earlier, line)
    earlier.undone_at = intent.now
    earlier.save(update_fields=["undone_at"])
    line.player, line.details = earlier.player, earlier.details | {"act": earlier.pk, "kind": earlier.kind}
    return True


def still_reversible(tournament: Tournament) -> list[Act]:
    """The running round's extensions and the current stage's adjustments, newest first."""
    latest = tournament.rounds.latest_started()
    current = Q(kind=ActKind.ADJUST, adjustment__stage=latest.stage if latest else 0)
    if played := tournament.rounds.running().first():
        current |= Q(kind=ActKind.EXTEND, undo_notes__round=played.pk)
    return list(tournament.acts.filter(current, undone_at=None))


def _take_back_points(tournament: Tournament, earlier: Act, act: Act) -> None:
    assert act.by is not None
    latest = tournament.rounds.latest_started()
    if latest and latest.stage != earlier.adjustment.stage:
        raise Refusal(409, "too_late", _("A later stage has begun, and it rests on those points."))
    access.check_impartial(act.by, [earlier.adjustment.entry.player])
    earlier.adjustment.delete()
    rounds.after_change(tournament, act.made_at)


def _take_back_time(tournament: Tournament, earlier: Act, act: Act) -> None:
    by, match_ids = timedelta(seconds=earlier.details["seconds"]), open_matches.open_match_ids(tournament)
    played = tournament.rounds.filter(pk=earlier.undo_notes["round"], status=RoundStatus.RUNNING).first()
    if played is None:
        raise Refusal(409, "too_late", _("The round that was extended is over."))
    if played.ends_at is None:  # turns that began since never had the extra time
        turns = LiveMatch.objects.filter(pk__in=match_ids).values_list("pk", "turn")
        match_ids = [match_id for match_id, turn in turns if earlier.undo_notes["turns"].get(match_id) == turn]
    clock_changes.extend(match_ids, -by)
    # Judged afterwards, while the matches are locked; the refusal rolls it back.
    clock_time = tournament.paused_at or act.made_at
    if _runs_out(match_ids, act.made_at.timestamp()) or (played.ends_at and played.ends_at - by <= clock_time):
        raise Refusal(409, "too_late", _("A player is already using the extra time, and would run out at once."))
    if played.ends_at:
        played.move_limit(-by)
        round_limits.move_end(tournament, -by, act.pk, act.made_at, tell=True)


def _runs_out(match_ids: list[str], now: float) -> bool:
    seats = LiveSeat.objects.filter(match__in=match_ids, left_at=None)
    return any(
        bank == 0 or (deadline is not None and deadline <= (paused_at or now))
        for bank, deadline, paused_at in seats.values_list("bank", "deadline", "match__live__paused_at")
    )
