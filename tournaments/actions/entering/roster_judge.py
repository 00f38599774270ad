"""What would become of each line of a roster. Nothing here writes."""

from collections.abc import Mapping, Sequence
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from accounts import blocks, guests
from accounts.models import Kind, User
from accounts.names import display_name
from foundation.refusals import Refusal
from foundation.text.addresses import has_ascii_mailbox
from tournaments.actions.entering import lookup, roster_file
from tournaments.models import ActKind, EntryStatus, Tournament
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


class Judge:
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
