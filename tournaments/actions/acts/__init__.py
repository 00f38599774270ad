"""The organiser's acts. Each takes the tournament and an `Intent`, checks who asks, and is logged.

Each gives its line of the log: the earlier one if it is a repeat, or None if there was nothing to change. Players are
given by name. Rulings are in `rulings`; see also `starting.start`, `entries.withdraw`, `creating.edit` and
`rosters.enter`.
"""

from tournaments.actions.acts.drafts import publish, swap
from tournaments.actions.acts.entrants import adjust, disqualify, keep_apart, reinstate, reseed, substitute
from tournaments.actions.acts.messages import announce, remind
from tournaments.actions.acts.timing import cancel, extend, pause, resume
from tournaments.actions.acts.undoing import undo

__all__ = [
    "adjust",
    "announce",
    "cancel",
    "disqualify",
    "extend",
    "keep_apart",
    "pause",
    "publish",
    "reinstate",
    "remind",
    "reseed",
    "resume",
    "substitute",
    "swap",
    "undo",
]
