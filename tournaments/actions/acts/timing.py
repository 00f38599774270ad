"""Acts on a tournament's time: extending, pausing and cancelling."""

from datetime import timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from foundation.refusals import Refusal
from games.models import LiveMatch
from games.play import clock_changes
from games.play.rulings import void_all
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.director import editions, round_limits, rounds, starting
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Ending, Fixture, RoundStatus, Status, Tournament
from tournaments.policy import access
from tournaments.queries import open_matches

LONGEST_EXTENSION = 366 * 86_400


@organiser_act(
    kind=ActKind.EXTEND,
    summary="Extend the running round",
    body_name="RoundExtension",
    needs_reason=True,
    adds_up=True,
    offered=lambda tournament: open_matches.open_fixtures(tournament).exists(),
    wording=Wording(
        title=gettext_lazy("Extend the round"),
        explanation=gettext_lazy(
            "The round and the latest end move by this much, and the entrants are told. You can take it back."
        ),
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
    played, match_ids = tournament.rounds.running().first(), _open_matches(tournament)
    if played is None or not match_ids:
        raise Refusal(409, "no_open_round", _("No round is being played, so there is nothing to extend."))
    clock_changes.extend(match_ids, by := timedelta(seconds=seconds))
    act.details, act.undo_notes = played.position | {"seconds": seconds}, {"round": played.pk}
    if played.ends_at:
        played.ends_at += by
        played.save(update_fields=["ends_at"])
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
            "Players may still move. The round's limit still holds, so extend it too if the pause may be long."
        ),
        button=gettext_lazy("Pause"),
        done=gettext_lazy("The clocks are paused."),
    ),
)
def pause(tournament: Tournament, intent: Intent, act: Act, match: str = "") -> bool:
    """Stop the clocks at the table that plays this match; with none named, stop all and hold back the next round.

    Players may still move, and the round's limit still holds: extend it too if the pause may be long.
    """
    match_ids = _open_matches(tournament, match)
    if match:
        access.check_impartial(intent.by, User.objects.filter(seats__match=match))
    act.match_id = match or None
    ticking = LiveMatch.objects.filter(pk__in=match_ids, paused_at=None).exists()
    clock_changes.pause(match_ids, intent.now)
    if match or tournament.paused_at:
        return ticking
    tournament.paused_at = intent.now
    return True


@organiser_act(
    kind=ActKind.RESUME,
    summary="Restart the clocks",
    body_name="OnTable",
    wording=Wording(
        title=gettext_lazy("Resume the clocks"),
        explanation=gettext_lazy("Each clock goes on from where it stopped."),
        button=gettext_lazy("Resume"),
        done=gettext_lazy("The clocks are running again."),
    ),
)
def resume(tournament: Tournament, intent: Intent, act: Act, match: str = "") -> bool:
    """Restart the clocks at one table, or with no match named, at all. A round held back gets its full time."""
    paused = LiveMatch.objects.filter(pk__in=_open_matches(tournament, match)).exclude(paused_at=None)
    match_ids, act.match_id = list(paused.values_list("pk", flat=True)), match or None
    clock_changes.resume(match_ids, intent.now)
    if match or tournament.paused_at is None:
        return bool(match_ids)
    tournament.paused_at = None
    rounds.advance(tournament, intent.now, held_up=True)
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
    tournament.rounds.filter(status=RoundStatus.DRAFT).delete()
    tournament.rounds.running().update(status=RoundStatus.FINISHED, finished_at=intent.now)
    if end_series:
        editions.stop_repeating(tournament)
    starting.call_off(tournament, Ending.CALLED_OFF, act.reason, intent.now)
    return True


def _open_matches(tournament: Tournament, match_id: str = "") -> list[str]:
    if tournament.status != Status.RUNNING:
        raise Refusal(409, "not_running", _("This tournament is not running."))
    if not match_id:
        return open_matches.open_match_ids(tournament)
    fixture = Fixture.objects.filter(pk=match_id, round__tournament=tournament).first()
    if fixture is None:
        raise Refusal(404, "not_found", _("This tournament has no such match."))
    return list(open_matches.open_fixtures(tournament).filter(table=fixture.table_id).values_list("pk", flat=True))
