"""Acts on a tournament's time: extending, pausing and cancelling."""

from datetime import timedelta

from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import LiveMatch
from games.play import clock_changes
from games.play.rulings import void_all
from tournaments import log
from tournaments.director import round_limits, rounds, starting
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Ending, Fixture, RoundStatus, Status, Tournament
from tournaments.policy import access
from tournaments.queries import open_matches

LONGEST_EXTENSION = 366 * 86_400


def extend(tournament: Tournament, intent: Intent, seconds: int) -> Act | None:
    """Move the running round's limit, its banks and `ends_by`; with no limit, lengthen the turns that are running.

    `undo` takes it back.
    """

    def deed(act: Act) -> bool:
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

    return log.perform(tournament, intent, ActKind.EXTEND, deed, seconds)


def pause(tournament: Tournament, intent: Intent, match_id: str = "") -> Act | None:
    """Stop the clocks at the table that plays this match; with none named, stop all and hold back the next round.

    Players may still move, and the round's limit still holds: extend it too if the pause may be long.
    """

    def deed(act: Act) -> bool:
        match_ids = _open_matches(tournament, match_id)
        if match_id:
            access.check_impartial(intent.by, User.objects.filter(seats__match=match_id))
        act.match_id = match_id or None
        ticking = LiveMatch.objects.filter(pk__in=match_ids, paused_at=None).exists()
        clock_changes.pause(match_ids, intent.now)
        if match_id or tournament.paused_at:
            return ticking
        tournament.paused_at = intent.now
        return True

    return log.perform(tournament, intent, ActKind.PAUSE, deed, match_id)


def resume(tournament: Tournament, intent: Intent, match_id: str = "") -> Act | None:
    """Restart the clocks at one table, or with no match named, at all. A round held back gets its full time."""

    def deed(act: Act) -> bool:
        paused = LiveMatch.objects.filter(pk__in=_open_matches(tournament, match_id)).exclude(paused_at=None)
        match_ids, act.match_id = list(paused.values_list("pk", flat=True)), match_id or None
        clock_changes.resume(match_ids, intent.now)
        if match_id or tournament.paused_at is None:
            return bool(match_ids)
        tournament.paused_at = None
        rounds.advance(tournament, intent.now, held_up=True)
        return True

    return log.perform(tournament, intent, ActKind.RESUME, deed, match_id)


def cancel(tournament: Tournament, intent: Intent, *, end_series: bool = False) -> Act | None:
    """Call it off. Open matches are void; finished ones stand. A series goes on to its next date unless it is ended."""

    def deed(act: Act) -> bool:
        if tournament.status == Status.CANCELLED:
            return False
        access.check_not_over(tournament)
        void_all(open_matches.open_match_ids(tournament), act.reason, act.by, act.made_at)
        tournament.rounds.filter(status=RoundStatus.DRAFT).delete()
        tournament.rounds.running().update(status=RoundStatus.FINISHED, finished_at=intent.now)
        if end_series:
            tournament.repeat = ""
        starting.call_off(tournament, Ending.CALLED_OFF, act.reason, intent.now)
        return True

    return log.perform(tournament, intent, ActKind.CANCEL, deed, end_series)


def _open_matches(tournament: Tournament, match_id: str = "") -> list[str]:
    if tournament.status != Status.RUNNING:
        raise Refusal(409, "not_running", _("This tournament is not running."))
    if not match_id:
        return open_matches.open_match_ids(tournament)
    fixture = Fixture.objects.filter(pk=match_id, round__tournament=tournament).first()
    if fixture is None:
        raise Refusal(404, "not_found", _("This tournament has no such match."))
    return list(open_matches.open_fixtures(tournament).filter(table=fixture.table_id).values_list("pk", flat=True))
