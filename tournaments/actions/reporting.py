"""Results of matches with real cards: whose report counts, and who decides when the players disagree."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Match
from games.play import casual_games, reports, result_sheets
from games.play.result_sheets import Sheet
from tournaments import log, notice_sentences, notices
from tournaments.actions import rulings
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Fixture
from tournaments.policy import access


def fixture_of(match: Match) -> Fixture | None:
    return Fixture.objects.select_related("table", "round__tournament").filter(match=match).first()


def manages(viewer: access.Viewer, fixture: Fixture | None) -> bool:
    return fixture is not None and access.may_manage(viewer, fixture.round.tournament)


def check_may_report(user: User, match: Match) -> None:
    if not manages(user, fixture_of(match)):
        reports.check_seated(match, user)


def report(match: Match, intent: Intent, ranks: Sequence[int] | None, scores: Sequence[int] | None) -> None:
    """A manager's report stands at once, and a player's when a second seat agrees. A casual game needs them all."""
    check_may_report(intent.by, match)
    result_sheets.check_not_hosted(match)
    sheet = result_sheets.checked_sheet(match.game, match.seats.count(), ranks, scores)
    fixture = fixture_of(match)
    if fixture is None:
        casual_games.confirm(match.pk, intent.by, intent.now, sheet)
    elif manages(intent.by, fixture):
        _report_as_manager(match, fixture, intent, sheet)
    else:
        _report_as_player(match, fixture, intent, sheet)


def dispute(match: Match, intent: Intent) -> None:
    """It goes to the organiser, or to staff if the organiser sat at the table. `intent.reason` says what is wrong."""
    if not reports.dispute(match.pk, intent.by, intent.reason, intent.now):
        return
    fixture = fixture_of(match)
    assert fixture is not None
    tournament = fixture.round.tournament
    deciders = _staff_ids() if goes_to_staff(match, fixture) else [tournament.organiser_id]
    notices.needs_deciding(tournament, fixture, notice_sentences.DISPUTED, deciders, intent.now, about=intent.by.pk)


def goes_to_staff(match: Match, fixture: Fixture) -> bool:
    organiser = fixture.round.tournament.organiser
    return _sits_at(organiser, match) or not organiser.can_organise


def uphold(match: Match, intent: Intent) -> None:
    """Settle a match's disputes, and leave its result as it is. To change the result, make a ruling."""
    fixture = rulings.check_may_rule(intent.by, match)
    if fixture is None:
        raise Refusal(409, "nothing_to_dispute", _("Only a tournament's result that stands can be disputed."))
    tournament = fixture.round.tournament

    def deed(act: Act) -> bool:
        disputes = match.disputes.filter(settled_at=None)
        objectors = list(disputes.values_list("by", flat=True))
        disputes.update(settled_at=intent.now)
        act.match, act.details = match, fixture.round.position | {"table": fixture.table.number}
        notices.from_organiser(tournament, act.pk, notice_sentences.UPHELD, objectors, intent.now)
        return bool(objectors)

    log.perform(tournament, intent, ActKind.UPHOLD, deed, match.pk)


def _report_as_player(match: Match, fixture: Fixture, intent: Intent, sheet: Sheet) -> None:
    reports.report_as_player(match.pk, intent.by, sheet, intent.now)
    match.refresh_from_db()
    if not match.is_over and reports.disagree(list(match.reports.all()), list(match.seats.all())):
        tournament = fixture.round.tournament
        deciders = [tournament.organiser_id] if tournament.organiser.can_organise else _staff_ids()
        notices.needs_deciding(tournament, fixture, notice_sentences.REPORTS_DIFFER, deciders, intent.now)


def _report_as_manager(match: Match, fixture: Fixture, intent: Intent, sheet: Sheet) -> None:
    def deed(act: Act) -> bool:
        if not reports.report_as_manager(match.pk, intent.by, sheet, intent.now):
            return False
        act.match = match
        act.details = fixture.round.position | {
            "table": fixture.table.number,
            "ranks": list(match.seats.values_list("rank", flat=True)),
            "own_table": _sits_at(intent.by, match),
        }
        return True

    log.perform(fixture.round.tournament, intent, ActKind.REPORT, deed, match.pk, tuple(sheet))


def _staff_ids() -> list[int]:
    return list(User.objects.filter(is_superuser=True, is_active=True).values_list("pk", flat=True))


def _sits_at(user: User, match: Match) -> bool:
    seats = match.seats.select_related("player")
    return any(seat.player and access.speaks_for(user, seat.player) for seat in seats)
