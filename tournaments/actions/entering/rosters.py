"""Entering a roster: what becomes of each line, and inviting by mail those who have no account."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from accounts import blocks, guests
from accounts.models import Kind, User
from accounts.names import display_name
from foundation import spreadsheets
from foundation.refusals import Refusal
from foundation.text.addresses import has_ascii_mailbox
from tournaments import log, notices
from tournaments.actions.entering import lookup, roster_file
from tournaments.director import places
from tournaments.log import Intent
from tournaments.models import Act, ActKind, EntryStatus, Invitation, Tournament
from tournaments.policy import access, admission, capacity, households

MOST_INVITATIONS = 1_000  # to one tournament, unless staff ask: the site must not become a way to send bulk mail

Outcome = Literal["entered", "waiting", "invited", "mailed", "already", "unreachable", "refused"]
NEW: tuple[Outcome, ...] = ("entered", "waiting", "invited", "mailed")
# For a line that may or may not mean an account, by its address, or with none by its name.
# True takes the account. False takes the address, or at an event in person a guest.
Choices = Mapping[str, bool]


class RosterPlayer(Struct):
    """`mailed`: has no account and is invited by mail. `unreachable`: has neither an account nor an address.

    `matched_by` says how `account` or `candidate` was found. A line with a `candidate` may mean that account or
    somebody else, and the organiser may choose. At an event in person, a line that means no account is a `guest`.
    """

    name: str
    email: str
    line: int
    account: str | None
    outcome: Outcome
    detail: str = ""  # why nothing could be done
    suggestion: str | None = None  # if `unreachable`, a user name that may have been meant
    matched_by: lookup.MatchedBy | None = None
    candidate: str | None = None
    guest: Literal["new", "known"] | None = None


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
    rows = _Judge(tournament, by, choices or {}).rows(roster.players, lookup.candidates_for(roster.players))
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
        rows = _Judge(tournament, intent.by, choices or {}).rows(roster.players, candidates)
        if not previewed:
            return rows, True
        unchosen = _Judge(tournament, intent.by, {}).rows(roster.players, candidates) if choices else rows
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
    judge = _Judge(tournament, by, {})
    judge.takes_guests = False
    [row] = judge.rows([roster_file.RosterLine(name, email, 1)], candidates)
    if row.outcome not in NEW:
        detail = row.detail or _("That address, or its account, is already on the list.")
        raise Refusal(409, "not_invited", detail, field="new_email")
    _carry_out(tournament, [row], act)


def invite_accounts(tournament: Tournament, act: Act, by: User, accounts: Sequence[User]) -> list[RosterPlayer]:
    """As a roster that names these accounts. The caller holds the tournament's lock."""
    judge = _Judge(tournament, by, {})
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


class _Judge:
    """Decides each line in turn, remembering the earlier ones."""

    def __init__(self, tournament: Tournament, by: User, choices: Choices) -> None:
        access.check_not_over(tournament)
        self.tournament, self.by, self.choices = tournament, by, choices
        self.room = capacity.room_in(tournament)
        self.is_open = admission.takes_players(tournament)
        self.statuses = dict(tournament.entries.values_list("player", "status"))
        self.households = households.names_by_head(tournament)
        self.mailed = set(tournament.invitations.values_list("email", flat=True))
        invited = sum(status == EntryStatus.INVITED for status in self.statuses.values())
        taken_back = tournament.acts.filter(kind__in=[ActKind.REVOKE_INVITATION, ActKind.CORRECT_INVITATION]).count()
        self.asked = len(self.mailed) + invited + taken_back
        self.unwilling = blocks.blockers_of(tournament.organiser)
        self.takes_guests = tournament.in_person
        self.known: dict[str, User] = {}
        self.new_guests: set[str] = set()
        self.room_for_guests = 0

    def rows(
        self, lines: Sequence[roster_file.RosterLine], candidates: Sequence[lookup.Candidate | None]
    ) -> list[RosterPlayer]:
        if self.takes_guests:
            self.known = guests.known_to(self.tournament.organiser, [line.name for line in lines])
            self.room_for_guests = guests.MOST_GUESTS - guests.guests_of(self.tournament.organiser).count()
        return [self._row(line, candidate) for line, candidate in zip(lines, candidates, strict=True)]

    def row_for(self, account: User, line: int) -> RosterPlayer:
        row = RosterPlayer(display_name(account.username), "", line, account.username, "refused")
        try:
            row.outcome = self._known(account)
        except Refusal as refusal:
            row.detail = refusal.detail
        return row

    def _row(self, line: roster_file.RosterLine, candidate: lookup.Candidate | None) -> RosterPlayer:
        row = RosterPlayer(line.name, line.email, line.line, None, "refused")
        if candidate:
            row.matched_by = candidate.matched_by
            if candidate.is_doubtful and candidate.account.is_active:
                row.candidate = candidate.account.username
        try:
            if self.takes_guests and line.name:
                self._account_or_guest(row, line, candidate)
            elif candidate and self._means_account(line, candidate):
                row.account = candidate.account.username
                row.outcome = self._known(candidate.account)
            else:
                row.outcome = self._unknown(line)
        except Refusal as refusal:
            row.outcome = "unreachable" if refusal.code == "unreachable" else "refused"
            row.detail = refusal.detail
        return row

    def _account_or_guest(
        self, row: RosterPlayer, line: roster_file.RosterLine, candidate: lookup.Candidate | None
    ) -> None:
        """A guest whom the organiser knows comes before an account that merely has the same name."""
        known = self.known.get(guests.key_of(line.name))
        player = known
        if candidate and candidate.account.kind == Kind.GUEST:
            player = candidate.account
        elif candidate and candidate.account.is_active and candidate.account != known:
            is_certain = candidate.matched_by != "name" and not candidate.is_doubtful
            if not is_certain:
                row.candidate = candidate.account.username
            usually = known is None and self._means_account(line, candidate)
            if is_certain or self.choices.get(line.email or line.name, usually):
                player = candidate.account
        if player is None:
            row.guest, row.outcome = "new", self._new_guest(line.name)
            return
        row.account, row.guest = player.username, "known" if player.kind == Kind.GUEST else None
        row.outcome = self._known(player)

    def _new_guest(self, name: str) -> Outcome:
        key = guests.key_of(guests.checked_name(name))
        if key in self.new_guests:
            return "already"
        if not self.is_open:
            raise admission.TakesNoMore
        if len(self.new_guests) >= self.room_for_guests:
            raise guests.TooManyGuests
        self.new_guests.add(key)
        return self._take_a_place()

    def _take_a_place(self) -> Outcome:
        self.room -= 1
        return "entered" if self.room >= 0 else "waiting"

    def _means_account(self, line: roster_file.RosterLine, candidate: lookup.Candidate) -> bool:
        """Unless the organiser says so, a name alone does not outweigh an address."""
        account = candidate.account
        if not candidate.is_doubtful:
            return True
        if line.email in self.choices and account.is_active:
            return self.choices[line.email]
        if line.email in self.mailed:  # as was chosen when the roster was first imported
            return False
        if candidate.matched_by == "name":
            return not account.email and account.pk in self.statuses  # likewise
        return True

    def _unknown(self, line: roster_file.RosterLine) -> Outcome:
        if not line.email:
            detail = _("“%(name)s” has no account here, and no email address to invite.") % {"name": line.name}
            raise Refusal(422, "unreachable", detail)
        if line.email in self.mailed:
            return "already"
        if not has_ascii_mailbox(line.email):
            detail = _("This site can send email only to addresses with plain A–Z letters before the @.")
            raise Refusal(422, "unreachable", detail)
        self._count_invitation()
        return "mailed"

    def _known(self, account: User) -> Outcome:
        if not account.is_active:
            raise Refusal(
                403, "inactive", _("The account “%(name)s” is banned or closed.") % {"name": account.username}
            )
        status, asked = self.statuses.get(account.pk), access.needs_no_asking(self.by, account)
        if status and not (status == EntryStatus.INVITED and asked):
            return "already"
        admission.check_mode(self.tournament, account)
        if not self.by.is_superuser:
            admission.check_kind(self.tournament, account)
        if not asked:
            if account.owner_or_own_id in self.unwilling:
                raise blocks.Unwelcome(account)
            self._count_invitation()
        elif not self.is_open:
            raise admission.TakesNoMore
        elif self.tournament.has_duplicate_stage:
            holder = self.households.setdefault(households.head_of(account), account.username)
            if holder != account.username:
                raise households.OneEntryOnly(holder)
        self.statuses[account.pk] = EntryStatus.ENTERED
        if not asked:
            return "invited"
        return self._take_a_place()

    def _count_invitation(self) -> None:
        if self.asked >= MOST_INVITATIONS and not self.by.is_superuser:
            detail = _("An organiser may invite at most %(most)d people to a tournament.") % {"most": MOST_INVITATIONS}
            raise Refusal(403, "too_many_invitations", detail)
        self.asked += 1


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
