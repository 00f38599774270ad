"""Why an entrant is out of a tournament, or never got in. It stays true once the tournament is over."""

from django.utils.translation import gettext as _

from tournaments.models import HOLDING, Act, ActKind, Ending, Entry, EntryStatus, Tournament


def why_out(tournament: Tournament, entry: Entry) -> str:
    """Empty for someone who is in, invited or still waiting. It suits the reader and a bot of theirs alike."""
    if entry.status == EntryStatus.MISSED:
        return _("The place was lost at the start, because check-in was missed.")
    if entry.status in HOLDING:
        return _why_not_playing(tournament, entry)
    if entry.status == EntryStatus.DISQUALIFIED:
        return _with_reason(_("Disqualified by the organiser."), _latest(tournament, entry, ActKind.DISQUALIFY))
    if entry.status == EntryStatus.REPLACED:
        return _with_reason(_("Replaced by the organiser."), _latest(tournament, entry, ActKind.SUBSTITUTE))
    if entry.was_removed:
        return _with_reason(_("Withdrawn by the organiser."), _latest(tournament, entry, ActKind.WITHDRAW))
    if entry.status == EntryStatus.WITHDRAWN:
        return _why_withdrawn(tournament, entry)
    return ""


def _why_not_playing(tournament: Tournament, entry: Entry) -> str:
    if tournament.ending == Ending.NO_CHECK_IN and not entry.checked_in_at:
        return _("Check-in was missed.")
    if entry.status != EntryStatus.WAITING or tournament.started_at is None:
        return ""
    if entry.entered_at > tournament.started_at:
        return _("Entered after the start, as a reserve.")
    if tournament.check_in and tournament.check_in_announced and not entry.checked_in_at:
        return _("Check-in was missed, and places that came free at the start were only for those who had checked in.")
    return _("The waiting list did not move far enough before the start.")


def _why_withdrawn(tournament: Tournament, entry: Entry) -> str:
    act = _latest(tournament, entry, ActKind.WITHDRAW, ActKind.REINSTATE, ActKind.REMOVE)
    if act is None:
        return _("Withdrawn by choice.")
    if act.kind == ActKind.WITHDRAW:
        return _("Withdrawn by the organiser earlier, and since allowed back.")
    if act.kind == ActKind.REMOVE:
        return _("Withdrawn when the account was banned.")
    return _with_reason(_("A disqualification was lifted, which counts as having withdrawn."), act)


def _latest(tournament: Tournament, entry: Entry, *kinds: ActKind) -> Act | None:
    return tournament.acts.filter(kind__in=kinds, player=entry.player_id, made_at__gte=entry.entered_at).first()


def _with_reason(sentence: str, act: Act | None) -> str:
    if act is None or not act.reason:
        return sentence
    return f"{sentence} " + _("The reason given: %(reason)s") % {"reason": act.reason}
