"""What the match page says about ratings, and a profile's download."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.panels import panel
from games.clocks.deadlines import NO_TURN_CLOCK
from games.queries.schemas import MatchState
from ratings.ledger import repeat_limits
from ratings.models import Change, Exclusion, Import, Notice, Result
from ratings.queries import history


@panel("profile")
def records_of_player(request: HttpRequest, player: User) -> str:
    return render_to_string("ratings/records_panel.html", {"player": player}, request)


@panel("match")
def rating_changes(request: HttpRequest, match: MatchState) -> str:
    if match.status not in ("finished", "void"):
        return ""
    result = Result.objects.select_related("ledger").filter(match=match.id).first()
    reason = why_unrated(match, result)
    changes = Change.objects.filter(result=result, table_size__gt=0).order_by("place", "pk")
    context = {
        "reason": reason,
        "lines": history.explain(changes) if result and not reason else [],
        "is_updating": not reason and is_updating(match, result),
    }
    return render_to_string("ratings/match_panel.html", context, request)


def is_updating(match: MatchState, result: Result | None) -> bool:
    if result is None or Notice.objects.filter(match=match.id).exists():
        return True
    return result.ledger.stale_since is not None and result.ledger.stale_since <= result.played_at


def why_unrated(match: MatchState, result: Result | None) -> str:
    if match.status == "void":
        return _("This match is void, so it does not count.")
    if match.hosted and match.clock.per_turn == NO_TURN_CLOCK:  # as only on a shared deal
        return _("A deal that others play too is never rated.")
    if not match.rated:
        return _("This match was set up as unrated.") if match.friendly else _("This tournament is unrated.")
    if result and result.exclusion == Exclusion.ABANDONED:
        return _("This match is unrated: it timed out before two players had moved.")
    return over_the_limit(result.circle) if result and result.over_limit else ""


def over_the_limit(circle: str) -> str:
    if circle.startswith(repeat_limits.OWNER):
        words = _(
            "This match is unrated: two of its seats belong to one owner, "
            "and only %(limit)s such matches count in %(days)s days."
        )
    else:
        words = _("This match is unrated: the same players had already had %(limit)s rated matches in %(days)s days.")
    return words % {"limit": repeat_limits.limit_of(circle), "days": repeat_limits.WINDOW.days}


@panel("top_of_home")
def files_to_approve(request: HttpRequest, subject: None) -> str:
    if not getattr(request.user, "is_superuser", False):
        return ""
    count = Import.objects.waiting().exclude(sent_at=None).count()
    return render_to_string("ratings/uploads/waiting_panel.html", {"count": count}) if count else ""
