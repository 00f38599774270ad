"""The ways to block, report and ban, on other apps' pages."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts import blocks
from accounts.lifecycle import moderation
from accounts.models import Ban, User
from conduct.models import Case
from foundation.panels import panel
from games.queries.schemas import MatchState


@panel("profile_actions")
def actions_on_a_player(request: HttpRequest, player: User) -> str:
    viewer = request.user
    if not isinstance(viewer, User):
        return ""
    is_someone_else = blocks.is_someone_else(viewer, player)
    may_ban = viewer.is_superuser and player != viewer and moderation.is_changeable(player)
    if not (is_someone_else or may_ban):
        return ""
    context = {
        "player": player,
        "is_someone_else": is_someone_else,
        "is_blocked": blocks.has_blocked(viewer, player),
        "may_ban": may_ban,
    }
    return render_to_string("conduct/profile_actions.html", context)


@panel("match_footer")
def report_a_match(request: HttpRequest, state: MatchState) -> str:
    if not request.user.is_authenticated or state.status == "waiting" or state.ending == "called_off":
        return ""
    return render_to_string("conduct/match_link.html", {"match_id": state.id})


@panel("settings")
def own_blocks(request: HttpRequest, user: User) -> str:
    blocked = [block.blocked for block in user.blocks.select_related("blocked").order_by("blocked__folded_name")]
    return render_to_string("conduct/blocks_panel.html", {"blocked": blocked}, request)


@panel("bot")
def ban_of_a_bot(request: HttpRequest, bot: User) -> str:
    ban = None if bot.is_active else Ban.objects.shutting_out(bot)
    return render_to_string("conduct/bot_panel.html", {"ban": ban}) if ban else ""


@panel("top_of_home")
def open_cases(request: HttpRequest, subject: None) -> str:
    if not getattr(request.user, "is_superuser", False):
        return ""
    count = Case.objects.still_open().count()
    return render_to_string("conduct/home_panel.html", {"count": count}) if count else ""
