"""Acts on a tournament's time: extending, pausing and cancelling."""

from datetime import timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from foundation.refusals import Refusal
from games.models import LiveMatch
from games.play import clock_changes
from games.play.rulings import void_all
from tournaments import notices
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.director import editions, pauses, round_limits, rounds, starting
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Ending, PendingRound, RoundStatus, Status, Table, Tournament
from tournaments.policy import access
from tournaments.queries import duplicates, open_matches

LONGEST_EXTENSION = 366 * 86_400


def _has_open_round(tournament: Tournament) -> bool:
    return open_matches.open_fixtures(tournament).exists() or duplicates.waits_for_late_entrants(tournament)


@organiser_act(
    kind=ActKind.EXTEND,
    summary="Extend the running round",
    body_name="RoundExtension",
    needs_reason=True,
    adds_up=True,
    offered=_has_open_round,
    wording=Wording(
        title=gettext_lazy("Extend the round"),
        explanation=gettext_lazy(
            "The round and the latest end move by this much, and the entrants are told. You can take it back."
        ),
        explanation_in_person=gettext_lazy("The round's timer gets this much more. You can take it back."),
        button=gettext_lazy("Extend"),
        done=gettext_lazy("The round is extended."),
        in_log=gettext_lazy("Time added: %(time)s."),
    ),
)
def extend(tournament: Tournament, intent: Intent, act: Act, seconds: int) -> bool:
    """Move the running round's limit, its banks and `ends_by`; with no limit, lengthen the turns that are running.

    `undo` takes it back.
    """
    if not 1 <= seconds <= LONGEST_EXTENSION:
        raise Refusal(422, "invalid_extension", _("An extension is from one second to 366 days."))
    _check_running(tournament)
    played = tournament.rounds.running().first()
    match_ids = open_matches.open_match_ids(tournament)
    if played is None or not _has_open_round(tournament):
        raise Refusal(409, "no_open_round", _("No round is being played, so there is nothing to extend."))
    if tournament.in_person and played.ends_at is None:
        raise Refusal(409, "no_limit", _("This round has no limit, so there is nothing to extend."))
    clock_changes.extend(match_ids, by := timedelta(seconds=seconds))
    act.details, act.undo_notes = played.position | {"seconds": seconds}, {"round": played.pk}
    if played.ends_at:
        played.move_limit(by)
        round_limits.move_end(tournament, by, act.pk, intent.now, tell=True)
    else:
        act.undo_notes["turns"] = dict(LiveMatch.objects.filter(pk__in=match_ids).values_list("pk", "turn"))
    return True


@organiser_act(
    kind=ActKind.PAUSE,
    summary="Stop the clocks",
    body_name="OnTable",
    needs_reason=True,
    offered=lambda tournament: tournament.status == Status.RUNNING and not tournament.paused_at,
    wording=Wording(
        title=gettext_lazy("Pause the clocks"),
        explanation=gettext_lazy(
            "Players may still move, but no clock or limit runs. If the round has a limit, the pause ends by itself "
            "once it has lasted that long."
        ),
        explanation_in_person=gettext_lazy(
            "Results can still be entered, but the timer stops. Pausing every table also holds back the next round. "
            "If the round has a limit, the pause ends by itself once it has lasted that long."
        ),
        button=gettext_lazy("Pause"),
        done=gettext_lazy("The clocks are paused."),
    ),
)
def pause(tournament: Tournament, intent: Intent, act: Act, match: str = "") -> bool:
    """Stop the clocks and the limit at the table of `match`. With no match, stop all and hold back the next round."""
    table = _table_named(tournament, intent, match)
    if table is None:
        if tournament.paused_at:
            return False
        pauses.pause_tournament(tournament, intent.now)
        return True
    if table.paused_at or not pauses.open_matches_at(tournament, table):
        return False
    act.match_id = match
    pauses.pause_table(tournament, table, intent.now)
    return True


@organiser_act(
    kind=ActKind.RESUME,
    summary="Restart the clocks",
    body_name="OnTable",
    wording=Wording(
        title=gettext_lazy("Resume the clocks"),
        explanation=gettext_lazy(
            "Each clock and limit goes on from where it stopped. A pause of one table and a pause of the whole "
            "tournament are lifted separately."
        ),
        button=gettext_lazy("Resume"),
        done=gettext_lazy("The pause is lifted."),
    ),
)
def resume(tournament: Tournament, intent: Intent, act: Act, match: str = "") -> bool:
    """Lift the pause of the table of `match`, or with no match the tournament's. The limit gets the time back."""
    table = _table_named(tournament, intent, match)
    if table is None:
        if tournament.paused_at is None:
            return False
        pauses.resume_tournament(tournament, act)
        notices.resumed(tournament, act.pk, None, intent.now)
        rounds.advance(tournament, intent.now, held_up=True)
        return True
    if table.paused_at is None:
        if tournament.paused_at:
            raise Refusal(409, "paused", _("The tournament is paused. Resume it first."))
        return False
    act.match_id = match
    pauses.resume_table(tournament, table, act)
    notices.resumed(tournament, act.pk, table, intent.now)
    return True


@organiser_act(
    kind=ActKind.CANCEL,
    summary="Call the tournament off",
    body_name="Cancellation",
    needs_reason=True,
    is_grave=True,
    offered=lambda tournament: not tournament.is_over,
    wording=Wording(
        title=gettext_lazy("Cancel the tournament"),
        explanation=gettext_lazy(
            "Open matches become void, finished ones stand, and the entrants are told. This cannot be undone."
        ),
        done=gettext_lazy("The tournament is cancelled."),
        labels={"end_series": gettext_lazy("Stop it from repeating, too")},
    ),
)
def cancel(tournament: Tournament, intent: Intent, act: Act, *, end_series: bool = False) -> bool:
    """Call it off. Open matches are void; finished ones stand. A series goes on to its next date unless it is ended."""
    if tournament.status == Status.CANCELLED:
        return False
    access.check_not_over(tournament)
    void_all(open_matches.open_match_ids(tournament), act.reason, act.by, act.made_at)
    PendingRound.objects.filter(tournament=tournament).delete()
    tournament.rounds.filter(status=RoundStatus.DRAFT).delete()
    tournament.rounds.running().update(status=RoundStatus.FINISHED, finished_at=intent.now)
    if end_series:
        editions.stop_repeating(tournament)
    starting.call_off(tournament, Ending.CALLED_OFF, act.reason, intent.now)
    return True


def _check_running(tournament: Tournament) -> None:
    if tournament.status != Status.RUNNING:
        raise Refusal(409, "not_running", _("This tournament is not running."))


def _table_named(tournament: Tournament, intent: Intent, match_id: str) -> Table | None:
    """The table whose clocks the organiser means, or None for the whole tournament."""
    _check_running(tournament)
    if not match_id:
        return None
    table = Table.objects.filter(fixtures=match_id, round__tournament=tournament).first()
    if table is None:
        raise Refusal(404, "not_found", _("This tournament has no such match."))
    access.check_impartial(intent.by, User.objects.filter(pk__in=table.players))
    return table
