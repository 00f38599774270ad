"""A form for each of the organiser's acts, by the name that it has in its address."""

from tournaments.actions.acts import ORGANISER_ACTS
from tournaments.models import ActKind
from tournaments.organiser.acts import course, entering, entrants, finals, invitations, messages, rounds, timing
from tournaments.organiser.acts.base import ActForm
from tournaments.organiser.acts.declared import DeclaredForm, form_for

# Declared acts that need more than the plain form.
_OWN_FORMS: dict[str, type[DeclaredForm]] = {
    ActKind.ADJUST: entrants.Adjust,
    ActKind.ANNOUNCE: messages.Announce,
    ActKind.CANCEL: timing.Cancel,
    ActKind.CORRECT_INVITATION: invitations.Correct,
    ActKind.EXTEND: timing.Extend,
    ActKind.INVITE_FROM_SEASON: finals.InviteFromSeason,
    ActKind.INVITE_SUBSTITUTE: entrants.InviteSubstitute,
    ActKind.KEEP_APART: entrants.KeepApart,
    ActKind.PAUSE: timing.OnClocks,
    ActKind.PUBLISH: rounds.Publish,
    ActKind.REMIND: messages.Remind,
    ActKind.RESEED: entrants.Reseed,
    ActKind.RESUME: timing.OnClocks,
    ActKind.REVOKE_INVITATION: invitations.OnInvitation,
    ActKind.SEED_FROM_SEASON: finals.SeedFromSeason,
    ActKind.SUBSTITUTE: entrants.Substitute,
    ActKind.SWAP: rounds.Swap,
    ActKind.SWISS_ROUNDS: rounds.SwissRounds,
    ActKind.UNDO: timing.Undo,
}

ACTS: dict[str, type[ActForm]] = {
    act.slug: form_for(act, _OWN_FORMS.get(kind, DeclaredForm)) for kind, act in ORGANISER_ACTS.items()
}
SwapForm = ACTS.pop("swap")  # shown only on the draft's page

# These call services that have API routes of their own.
ACTS |= {
    "open": course.Open,
    "start": course.Start,
    "amend": course.Amend,
    "copy": course.Copy,
    "invite": entering.Invite,
    "add-guests": entering.AddGuests,
    "add-bots": entering.AddBots,
    "check-in": entering.CheckIn,
    "withdraw": entering.Withdraw,
}
