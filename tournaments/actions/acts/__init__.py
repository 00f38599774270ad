"""The organiser's acts, each declared with `@organiser_act`. Call one with the tournament and an `Intent`.

Players are given by name. Rulings are in `rulings`; see also `starting.start`, `entries.withdraw`, `creating.edit` and
`rosters.enter`.
"""

from tournaments.actions.acts.definition import ORGANISER_ACTS
from tournaments.actions.acts.drafts import publish, swap
from tournaments.actions.acts.entrants import adjust, disqualify, keep_apart, reinstate, reseed
from tournaments.actions.acts.finals import invite_from_season, seed_from_season
from tournaments.actions.acts.invitations import correct_invitation, revoke_invitation
from tournaments.actions.acts.messages import announce, remind
from tournaments.actions.acts.schedule import swiss_rounds
from tournaments.actions.acts.substitutes import invite_substitute, substitute
from tournaments.actions.acts.timing import cancel, extend, pause, resume
from tournaments.actions.acts.undoing import undo

__all__ = [
    "ORGANISER_ACTS",
    "adjust",
    "announce",
    "cancel",
    "correct_invitation",
    "disqualify",
    "extend",
    "invite_from_season",
    "invite_substitute",
    "keep_apart",
    "pause",
    "publish",
    "reinstate",
    "remind",
    "reseed",
    "resume",
    "revoke_invitation",
    "seed_from_season",
    "substitute",
    "swap",
    "swiss_rounds",
    "undo",
]
