"""A tournament's log in sentences, for tournaments/parts/log.html."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.models import User
from accounts.names import display_name
from foundation.text.wording import duration, listed, roughly, say
from games.models import Seat
from tournaments.actions.acts import ORGANISER_ACTS
from tournaments.models import Act, ActKind, Tournament
from tournaments.pages import wording
from tournaments.policy import plans

_SETTINGS = {
    "name": gettext_lazy("name"),
    "game": gettext_lazy("game"),
    "options": gettext_lazy("game options"),
    "stages": gettext_lazy("format"),
    "starts_at": gettext_lazy("start"),
    "clock": gettext_lazy("clock"),
    **{name: setting.logged_as for name, setting in plans.SETTINGS.items()},
}


@dataclass(frozen=True)
class LogLine:
    act: Act
    sentences: list[str]  # the particulars, as safe HTML


def log_lines(tournament: Tournament, acts: Sequence[Act]) -> list[LogLine]:
    """For acts from `tournaments.log.log_of`, which holds back those that the viewer may not see."""
    seated = defaultdict(list)
    seats = Seat.objects.filter(match__in=[act.match_id for act in acts if act.kind in (ActKind.RULE, ActKind.REPORT)])
    for match_id, name in seats.values_list("match", "player__username"):
        seated[match_id].append(display_name(name))
    return [
        LogLine(act, list(filter(None, [_where(tournament, act), *_particulars(act, seated[act.match_id or ""])])))
        for act in acts
    ]


def _where(tournament: Tournament, act: Act) -> str:
    if "round" not in act.details:
        return ""
    stage, number = act.details["stage"] - 1, act.details["round"]
    if act.kind == ActKind.RULE:
        return f"{wording.round_name(tournament.stage_settings, stage, number)}."
    return f"{wording.name_of_rounds_together(tournament.stage_settings, stage, number)}."


def _particulars(act: Act, seated: Sequence[str]) -> list[str]:
    details = act.details
    player, other = _named(act.player), _named(act.other)
    match act.kind:
        case ActKind.RULE:
            return _ruling(act, seated)
        case ActKind.REPORT:
            own_table = _("It was entered by a manager who played at this table.") if details["own_table"] else ""
            return [_table(details), say("%(places)s.", places=_places(details["ranks"], seated)), own_table]
        case ActKind.UPHOLD:
            return [_table(details)]
        case ActKind.MERGE:
            return [say(_("%(player)s now has the results of a guest who is the same person."), player=player)]
        case ActKind.UNDO if "points" in details:
            points = _signed(details["points"])
            return [
                say(_("The adjustment of %(points)s for %(player)s no longer counts."), player=player, points=points)
            ]
        case ActKind.UNDO:
            return [_("The extension of %(time)s no longer holds.") % {"time": duration(details["seconds"])}]
        case ActKind.OUTAGE if details.get("start"):
            return [_("The start moved by about %(time)s.") % {"time": roughly(details["seconds"])}]
        case ActKind.OUTAGE | ActKind.DELAY:
            return [_("The latest end moved by about %(time)s.") % {"time": roughly(details["seconds"])}]
        case ActKind.EDIT:
            changed = dict.fromkeys(str(_SETTINGS.get(name, _("entry conditions"))) for name in details["changed"])
            return [_("What changed: %(settings)s.") % {"settings": ", ".join(changed)}]
        case ActKind.SEED_FROM_SEASON if details:
            return [say(_("By the table of “%(season)s”."), season=details["season_name"])]
        case ActKind.SEED_FROM_SEASON:
            return [_("It no longer goes by a season's table.")]
        case ActKind.RESUME if details.get("overdue"):
            return [_("The pause had lasted as long as the round's limit.")]
        case ActKind.REMOVE if details["account"] == "banned":
            return [say(_("The account of %(player)s was banned."), player=player)]
        case ActKind.REMOVE:
            return [say(_("The account of %(player)s was closed."), player=player)]
        case ActKind.CANCEL if "ending" in details:
            return [act.tournament.reason]  # which, unlike the code, tells a missed check-in apart
    if act.kind in ORGANISER_ACTS and (sentence := ORGANISER_ACTS[act.kind].declared.wording.in_log):
        return [say(str(sentence), **_values(details) | {"player": player, "other": other})]
    return [player or _head_count(details.get("players"))]


def _named(user: User | None) -> str:
    return format_html("<bdi>{}</bdi>", display_name(user.username)) if user else ""


def _values(details: Mapping[str, Any]) -> dict[str, Any]:
    """`seconds` is also given in words, as `time`."""
    values = dict(details)
    if "seconds" in details:
        values["time"] = duration(details["seconds"])
    if "points" in details:
        values["points"] = _signed(details["points"])
    return values


def _ruling(act: Act, seated: Sequence[str]) -> list[str]:
    ranks = act.details["ranks"]
    verdict = (
        say(_("The result is now: %(places)s."), places=_places(ranks, seated)) if ranks else _("The match is void.")
    )
    whole_table = _("This holds for every match of the table.") if "matches" in act.details else ""
    return [verdict, whole_table, _later_rounds(act.details)]


def _places(ranks: Sequence[int], seated: Sequence[str]) -> str:
    return listed(format_html("{}.\xa0<bdi>{}</bdi>", *pair) for pair in sorted(zip(ranks, seated, strict=False)))


def _table(details: Mapping[str, Any]) -> str:
    return _("Table %(number)s") % {"number": details["table"]} + "."


def _later_rounds(details: Mapping[str, Any]) -> str:
    if details.get("later") == "keep" and details.get("extra_round"):
        return _("The tournament stays finished, without the further round that this result calls for.")
    if details.get("later") == "keep":
        return _("Later tables were kept as they were.")
    if count := details.get("voided"):
        sentence = ngettext("%(count)s later match was voided.", "%(count)s later matches were voided.", count)
        return sentence % {"count": count}
    if details.get("later") == "redraw":
        return _("The tournament was reopened for another round.")
    return ""


def _signed(points: float) -> str:
    return ("+" if points > 0 else "") + wording.figure(points, 3)


def _head_count(count: int | None) -> str:
    return ngettext("%(count)s player.", "%(count)s players.", count) % {"count": count} if count else ""
