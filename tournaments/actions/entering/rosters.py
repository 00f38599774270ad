"""Entering a roster: giving places and invitations, by mail to those who have no account."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from django.utils.translation import gettext as _
from msgspec import Struct

from accounts import guests
from accounts.models import User
from foundation import spreadsheets
from foundation.refusals import Refusal
from tournaments import log, notices
from tournaments.actions.entering import lookup, roster_file
from tournaments.actions.entering.roster_judge import NEW, Choices, Judge, RosterPlayer
from tournaments.director import places
from tournaments.log import Intent
from tournaments.models import Act, ActKind, EntryStatus, Invitation, Tournament
from tournaments.policy import access


class RosterProblem(Struct):
    line: int
    detail: str


class RosterReport(Struct):
    players: list[RosterPlayer]
    problems: list[RosterProblem]


def preview(tournament: Tournament, by: User, source: bytes | str, choices: Choices | None = None) -> RosterReport:
    """What `enter` would do with a file's bytes, or with pasted lines."""
    access.check_manager(by, tournament)
    roster = _read(source)
    rows = Judge(tournament, by, choices or {}).rows(roster.players, lookup.candidates_for(roster.players))
    _suggest_accounts(rows, roster.players)
    return RosterReport(rows, _problems(roster))


def digest_of(rows: Sequence[RosterPlayer]) -> str:
    """Differs between previews that promise different things."""
    promised = [(row.line, row.account, row.candidate, row.outcome, row.guest) for row in rows]
    return sha256(repr(promised).encode()).hexdigest()


def enter(
    tournament: Tournament, intent: Intent, source: bytes | str, choices: Choices | None = None, previewed: str = ""
) -> RosterReport:
    """Staff enter those with accounts, and an organiser invites them. Nobody is entered or invited twice.

    `previewed` is the digest of a preview made with no choices. If that no longer holds, nothing is done.
    """
    access.check_manager(intent.by, tournament)
    roster = _read(source)
    candidates = lookup.candidates_for(roster.players)

    def judged() -> tuple[list[RosterPlayer], bool]:
        """The rows, and whether the preview still holds."""
        rows = Judge(tournament, intent.by, choices or {}).rows(roster.players, candidates)
        if not previewed:
            return rows, True
        unchosen = Judge(tournament, intent.by, {}).rows(roster.players, candidates) if choices else rows
        return rows, previewed == digest_of(unchosen)

    # A long roster takes a while to judge, so that is done under the lock only if the tournament changes meanwhile.
    tournament.refresh_from_db()
    version = tournament.version
    rows, is_as_previewed = judged()

    def deed(act: Act) -> bool:
        nonlocal rows, is_as_previewed
        if tournament.version != version:
            rows, is_as_previewed = judged()
        if not any(row.outcome in NEW for row in rows):
            return False
        if not is_as_previewed:
            detail = _("Something has changed since the preview, so nothing was imported. Here is a new one.")
            raise Refusal(409, "situation_changed", detail)
        _carry_out(tournament, rows, act)
        act.details = dict(Counter(row.outcome for row in rows))
        return True

    log.perform(tournament, replace(intent, key=""), ActKind.ROSTER, deed)
    _suggest_accounts(rows, roster.players)
    left_out = [RosterProblem(row.line, row.detail) for row in rows if row.detail]
    return RosterReport(rows, sorted(_problems(roster) + left_out, key=lambda problem: problem.line))


def invite_address(tournament: Tournament, act: Act, by: User, name: str, email: str) -> None:
    """As a roster of one line with that address. The caller holds the tournament's lock."""
    candidates = lookup.candidates_for([roster_file.RosterLine("", email, 1)])
    judge = Judge(tournament, by, {})
    judge.takes_guests = False
    [row] = judge.rows([roster_file.RosterLine(name, email, 1)], candidates)
    if row.outcome not in NEW:
        detail = row.detail or _("That address, or its account, is already on the list.")
        raise Refusal(409, "not_invited", detail, field="new_email")
    _carry_out(tournament, [row], act)


def invite_accounts(tournament: Tournament, act: Act, by: User, accounts: Sequence[User]) -> list[RosterPlayer]:
    """As a roster that names these accounts. The caller holds the tournament's lock."""
    judge = Judge(tournament, by, {})
    rows = [judge.row_for(account, line) for line, account in enumerate(accounts, 1)]
    _carry_out(tournament, rows, act)
    return rows


def _read(source: bytes | str) -> roster_file.Roster:
    try:
        return roster_file.read_roster(source)
    except spreadsheets.Unreadable as error:
        raise Refusal(413 if error.code == "file_too_large" else 422, error.code, error.phrase.worded(_)) from None


def _problems(roster: roster_file.Roster) -> list[RosterProblem]:
    return [RosterProblem(problem.line, problem.phrase.worded(_)) for problem in roster.problems]


def _suggest_accounts(rows: list[RosterPlayer], lines: Sequence[roster_file.RosterLine]) -> None:
    pairs = zip(rows, lines, strict=True)
    unknown = [(row, line.username or line.name) for row, line in pairs if row.outcome == "unreachable"]
    near = lookup.near_misses([name for _row, name in unknown], besides={row.account for row in rows if row.account})
    for row, name in unknown:
        if name in near:
            row.suggestion = near[name]
            row.detail += " " + _("Did you mean “%(name)s”?") % {"name": near[name]}


def _carry_out(tournament: Tournament, rows: list[RosterPlayer], act: Act) -> None:
    if newcomers := [row for row in rows if row.guest == "new" and row.outcome in NEW]:
        added = guests.find_or_add_all(tournament.organiser, [row.name for row in newcomers])
        for row, guest in zip(newcomers, added, strict=True):
            row.account = guest.username
    wanted = {row.account for row in rows if row.account and row.outcome in NEW}
    accounts = User.objects.in_bulk(wanted, field_name="username")
    found = [(row.outcome, accounts[row.account]) for row in rows if row.account in accounts]
    if entering := [account for outcome, account in found if outcome in ("entered", "waiting")]:
        places.give(tournament, entering, EntryStatus.ENTERED, act.made_at)
    if invited := [account for outcome, account in found if outcome == "invited"]:
        places.give(tournament, invited, EntryStatus.INVITED, act.made_at)
    invitations = [
        Invitation(tournament=tournament, email=row.email, name=row.name, sent_at=act.made_at)
        for row in rows
        if row.outcome == "mailed"
    ]
    notices.invited_by_mail(tournament, Invitation.objects.bulk_create(invitations, batch_size=1000), act.made_at)
