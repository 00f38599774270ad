"""Acts on invitations that were sent by email. The log says that they happened, and holds no address."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.refusals import Refusal
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.actions.entering import roster_file, rosters
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Invitation, Tournament
from tournaments.policy import access


@organiser_act(
    kind=ActKind.REVOKE_INVITATION,
    summary="Revoke an emailed invitation",
    body_name="RevokedInvitation",
    is_grave=True,
    wording=Wording(
        title=gettext_lazy("Revoke an invitation"),
        explanation=gettext_lazy("Its link stops working. If its email has yet to leave, it is not sent."),
        button=gettext_lazy("Revoke"),
        done=gettext_lazy("The invitation is revoked."),
        unneeded=gettext_lazy("There is no invitation to that address."),
    ),
)
def revoke_invitation(tournament: Tournament, intent: Intent, act: Act, email: str) -> bool:
    """Its link and its address no longer let anyone in. To revoke an account's invitation, withdraw the player."""
    invitation = _unused_invitation(tournament, email)
    if invitation is None:
        return False
    invitation.delete()
    return True


@organiser_act(
    kind=ActKind.CORRECT_INVITATION,
    summary="Send an emailed invitation again, or to another address",
    body_name="CorrectedInvitation",
    adds_up=True,
    wording=Wording(
        title=gettext_lazy("Correct or resend an invitation"),
        explanation=gettext_lazy(
            "The old link stops working, and a new one is sent. If the address has an account here, that is invited."
        ),
        button=gettext_lazy("Send"),
        done=gettext_lazy("The invitation is replaced."),
    ),
)
def correct_invitation(tournament: Tournament, intent: Intent, act: Act, email: str, new_email: str) -> bool:
    """Revoke it, and invite `new_email` as a roster would. Give the same address to send it again with a new link."""
    invitation = _unused_invitation(tournament, email)
    if invitation is None:
        raise Refusal(404, "not_found", _("There is no invitation to that address."))
    address = new_email.strip().lower()
    if not roster_file.is_email(address):
        raise Refusal(422, "invalid_email", _(roster_file.BAD_EMAIL) % {"value": new_email[:60]}, field="new_email")
    invitation.delete()
    rosters.invite_address(tournament, act, intent.by, invitation.name, address)
    return True


def _unused_invitation(tournament: Tournament, email: str) -> Invitation | None:
    access.check_not_over(tournament)
    invitation = tournament.invitations.filter(email=email.strip().lower().replace("\0", "?")).first()
    if invitation and invitation.used_by:
        detail = _("%(name)s has already used this invitation. Withdraw the player instead.")
        raise Refusal(409, "invitation_used", detail % {"name": invitation.used_by.username})
    return invitation
