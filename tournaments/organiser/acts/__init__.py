"""A form for each of the organiser's acts, by the name that it has in its address."""

from tournaments.organiser.acts import course, entrants, timing
from tournaments.organiser.acts.base import ActForm

ACTS: dict[str, type[ActForm]] = {
    "open": course.Open,
    "start": course.Start,
    "publish": course.Publish,
    "amend": course.Amend,
    "copy": course.Copy,
    "announce": course.Announce,
    "remind": course.Remind,
    "cancel": course.Cancel,
    "extend": timing.Extend,
    "pause": timing.Pause,
    "resume": timing.Resume,
    "undo": timing.Undo,
    "invite": entrants.Invite,
    "add-bots": entrants.AddBots,
    "check-in": entrants.CheckIn,
    "reseed": entrants.Reseed,
    "keep-apart": entrants.KeepApart,
    "substitute": entrants.Substitute,
    "withdraw": entrants.Withdraw,
    "disqualify": entrants.Disqualify,
    "reinstate": entrants.Reinstate,
    "adjust": entrants.Adjust,
}
