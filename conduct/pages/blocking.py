"""Blocking and unblocking a player."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import User
from accounts.pages.viewer import player_of


@login_required
def block(request: HttpRequest, name: str) -> HttpResponse:
    viewer, player = player_of(request), get_object_or_404(User.objects.named(name))
    blocks.check_may_block(viewer, player)
    person = player.owner or player
    if request.method != "POST":
        context = {"player": player, "person": person, "is_blocked": blocks.has_blocked(viewer, player)}
        return render(request, "conduct/block.html", context)
    if request.POST.get("intent") == "unblock":
        blocks.unblock(viewer, player)
        messages.success(request, _("%(name)s is no longer blocked.") % {"name": person.username})
        return redirect("accounts:settings")
    blocks.block(viewer, player, timezone.now())
    messages.success(request, _("You have blocked %(name)s. You can unblock them in your settings.") % {"name": person})
    return redirect("profile", player.username)
