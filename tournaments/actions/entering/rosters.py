"""Entering a roster: what becomes of each line, and inviting by mail those who have no account."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from accounts.models import User
from foundation import spreadsheets
from foundation.refusals import Refusal
from tournaments import log, notices
from tournaments.actions.entering import lookup, roster_file
from tournaments.director import places
from tournaments.log import Intent
from tournaments.models import Act, ActKind, EntryStatus, Invitation, Tournament
from tournaments.policy import access, admission, capacity

MOST_INVITATIONS = 1_000  # to one tournament, unless staff ask: the site must not become a way to send bulk mail

Outcome = Literal["entered", "waiting", "invited", "mailed", "already", "unreachable", "refused"]


class RosterPlayer(Struct):
    """`mailed`: has no account and is invited by mail. `unreachable`: has neither an account nor an address."""

    name: str
    email: str
    line: int
    account: str | None
    outcome: Outcome
    detail: str = ""  # why nothing could be done
    suggestion: str | None = None  # if `unreachable`, a user name that may have been meant


class RosterProblem(Struct):
    line: int
    detail: str


class RosterReport(Struct):
    players: list[RosterPlayer]
    problems: list[RosterProblem]


def preview(tournament: Tournament, by: User, source: bytes | str) -> RosterReport:
    """What `enter` would do with a file's bytes, or with pasted lines."""
    access.check_manager(by, tournament)
    return _report(tournament, by, _read(source))[0]


def enter(tournament: Tournament, intent: Intent, source: bytes | str) -> RosterReport:
    """Staff enter those with accounts, and an organiser invites them. Nobody is entered or invited twice."""
    access.check_manager(intent.by, tournament)
    roster = _read(source)
    report = RosterReport([], [])

    def deed(act: Act) -> bool:
        nonlocal report
        report, accounts = _report(tournament, intent.by, roster)
        _carry_out(tournament, report.players, accounts, act)
        act.details = dict(Counter(row.outcome for row in report.players))
        return any(row.outcome in ("entered", "waiting", "invited", "mailed") for row in report.players)

    log.perform(tournament, Intent(intent.by, intent.now, intent.reason), ActKind.ROSTER, deed)
    left_out = [RosterProblem(row.line, row.detail) for row in report.players if row.detail]
    return RosterReport(report.players, sorted(report.problems + left_out, key=lambda problem: problem.line))


def _read(source: bytes | str) -> roster_file.Roster:
    try:
        return roster_file.read_roster(source)
    except spreadsheets.Unreadable as error:
        raise Refusal(413 if error.code == "file_too_large" else 422, error.code, error.phrase.worded(_)) from None


def _report(tournament: Tournament, by: User, roster: roster_file.Roster) -> tuple[RosterReport, list[User | None]]:
    access.check_not_over(tournament)
    accounts, judge = lookup.accounts_of(roster.players), _Judge(tournament, by)
    rows = [
        RosterPlayer(one.name, one.email, one.line, account.username if account else None, *judge.of(one, account))
        for one, account in zip(roster.players, accounts, strict=True)
    ]
    _suggest_accounts(rows, roster.players)
    problems = [RosterProblem(problem.line, problem.phrase.worded(_)) for problem in roster.problems]
    return RosterReport(rows, problems), accounts


def _suggest_accounts(rows: list[RosterPlayer], lines: Sequence[roster_file.RosterLine]) -> None:
    pairs = zip(rows, lines, strict=True)
    unknown = [(row, line.username or line.name) for row, line in pairs if row.outcome == "unreachable"]
    near = lookup.near_misses([name for _row, name in unknown], besides={row.account for row in rows if row.account})
    for row, name in unknown:
        if name in near:
            row.suggestion = near[name]
            row.detail += " " + _("Did you mean “%(name)s”?") % {"name": near[name]}


class _Judge:
    """Decides each line in turn, remembering the earlier ones."""

    def __init__(self, tournament: Tournament, by: User) -> None:
        self.tournament, self.by, self.room = tournament, by, capacity.room_in(tournament)
        self.is_open = admission.takes_players(tournament)
        self.statuses = dict(tournament.entries.values_list("player", "status"))
        self.mailed = set(tournament.invitations.values_list("email", flat=True))
        self.asked = len(self.mailed) + sum(status == EntryStatus.INVITED for status in self.statuses.values())

    def of(self, line: roster_file.RosterLine, account: User | None) -> tuple[Outcome, str]:
        try:
            return self._known(account) if account else self._unknown(line), ""
        except Refusal as refusal:
            return "unreachable" if refusal.code == "unreachable" else "refused", refusal.detail

    def _unknown(self, line: roster_file.RosterLine) -> Outcome:
        if not line.email:
            detail = _("“%(name)s” has no account here, and no email address to invite.") % {"name": line.name}
            raise Refusal(422, "unreachable", detail)
        if line.email in self.mailed:
            return "already"
        self._count_invitation()
        return "mailed"

    def _known(self, account: User) -> Outcome:
        status, asked = self.statuses.get(account.pk), access.needs_no_asking(self.by, account)
        if status and not (status == EntryStatus.INVITED and asked):
            return "already"
        if not self.by.is_superuser:
            admission.check_kind(self.tournament, account)
        if not asked:
            self._count_invitation()
        elif not self.is_open:
            raise admission.TakesNoMore
        self.statuses[account.pk] = EntryStatus.ENTERED
        self.room -= asked
        return "invited" if not asked else "entered" if self.room >= 0 else "waiting"

    def _count_invitation(self) -> None:
        if self.asked >= MOST_INVITATIONS and not self.by.is_superuser:
            detail = _("An organiser may invite at most %(most)d people to a tournament.") % {"most": MOST_INVITATIONS}
            raise Refusal(403, "too_many_invitations", detail)
        self.asked += 1


def _carry_out(tournament: Tournament, rows: list[RosterPlayer], accounts: list[User | None], act: Act) -> None:
    for outcomes, status in (("entered", "waiting"), EntryStatus.ENTERED), (("invited",), EntryStatus.INVITED):
        if players := [one for row, one in zip(rows, accounts, strict=True) if one and row.outcome in outcomes]:
            places.give(tournament, players, status, act.made_at)
    invitations = [
        Invitation(tournament=tournament, email=row.email, name=row.name, sent_at=act.made_at)
        for row in rows
        if row.outcome == "mailed"
    ]
    notices.invited_by_mail(tournament, Invitation.objects.bulk_create(invitations, batch_size=1000), act.made_at)
