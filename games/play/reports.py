"""Reporting the result of a match with real cards, and disputing it. Sending either twice changes nothing."""

from collections.abc import Sequence
from datetime import datetime
from itertools import combinations

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Match, Report, Seat, Status
from games.play import result_sheets
from games.play.result_sheets import Sheet
from games.play.rulings import MAX_REASON


def sheet_of(report: Report, seats: Sequence[Seat]) -> Sheet:
    return Sheet(report.ranks, report.scores).with_leavers_last(seats)


def disagree(reports: Sequence[Report], seats: Sequence[Seat]) -> bool:
    sheets = [sheet_of(report, seats) for report in reports]
    return any(not one.agrees_with(other) for one, other in combinations(sheets, 2))


def check_seated(match: Match, player: User) -> Seat:
    seat = match.seats.filter(player=player).first()
    if seat is None:
        raise Refusal(403, "not_seated", _("You have no seat in this match."))
    return seat


@transaction.atomic
def report_as_player(match_id: str, player: User, sheet: Sheet, now: datetime) -> None:
    """It replaces the player's earlier report, and stands once a second seat has sent the same."""
    match = result_sheets.locked_sheet(match_id)
    if check_seated(match, player).forfeit:
        raise Refusal(403, "not_seated", _("You have left this match, so its other players report it."))
    seats = list(match.seats.all())
    if not _store(match, seats, player, sheet, now):
        return
    own = sheet.with_leavers_last(seats)
    for other in match.reports.select_related("by"):
        if _speaker(other.by) != _speaker(player) and own.agrees_with(sheet_of(other, seats)):
            result_sheets.enter_result(match_id, own.ranks, own.scores or other.scores, now)
            return


@transaction.atomic
def report_as_manager(match_id: str, manager: User, sheet: Sheet, now: datetime) -> bool:
    """It stands at once. False if that result stands already."""
    match = result_sheets.locked_sheet(match_id)
    if not _store(match, list(match.seats.all()), manager, sheet, now):
        return False
    return result_sheets.enter_result(match_id, sheet.ranks, sheet.scores, now)


@transaction.atomic
def dispute(match_id: str, player: User, reason: str, now: datetime) -> bool:
    """The result stands meanwhile. Each player may dispute a match once; says whether this is new."""
    match = result_sheets.locked_sheet(match_id)
    check_seated(match, player)
    if match.status != Status.FINISHED or match.friendly:
        raise Refusal(409, "nothing_to_dispute", _("Only a tournament's result that stands can be disputed."))
    reason = " ".join(reason.split())
    if len(reason) > MAX_REASON or "\0" in reason:
        raise Refusal(422, "invalid_text", _("Say what is wrong in at most 500 characters."))
    _dispute, is_new = match.disputes.get_or_create(by=player, defaults={"reason": reason, "made_at": now})
    return is_new


def _store(match: Match, seats: list[Seat], by: User, sheet: Sheet, now: datetime) -> bool:
    """False if the match is over and the report is only a repeat, or says what stands."""
    if not match.is_over:
        values = {"ranks": sheet.ranks, "scores": sheet.scores, "made_at": now}
        match.reports.update_or_create(by=by, defaults=values)
        return True
    if match.status == Status.FINISHED:
        scores = [seat.score or 0 for seat in seats]
        standing = Sheet([seat.rank or 0 for seat in seats], scores if any(scores) else None)
        if standing.agrees_with(sheet.with_leavers_last(seats)):
            return False
    earlier = match.reports.filter(by=by).first()
    if earlier and Sheet(earlier.ranks, earlier.scores) == sheet:
        return False
    if match.status == Status.VOID:
        raise Refusal(409, "match_over", _("This match is over."))
    raise Refusal(409, "match_over", _("Another result already stands. Only a ruling can change it."))


def _speaker(player: User) -> int:
    """Who a report counts as coming from. An owner and their bots count as one."""
    return player.owner_id or player.pk
