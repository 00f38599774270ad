"""The pages that carry out an act."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from tournaments.models import Tournament
from tournaments.organiser.acts import ACTS, SwapForm
from tournaments.organiser.acts.base import ActForm
from tournaments.organiser.permissions import for_its_manager, user_of
from tournaments.pages import tables

GIVEN_BY_LINKS = ("player", "players", "match", "act", "round", "invitation", "season")


@for_its_manager
def act(request: HttpRequest, tournament: Tournament, name: str) -> HttpResponse:
    if name not in ACTS:
        raise Http404
    initial = {field: request.GET[field] for field in GIVEN_BY_LINKS if field in request.GET}
    form = ACTS[name](tournament, request.POST if request.method == "POST" else None, initial)
    if _carried_out(request, form):
        return redirect(form.next_page)
    if name == "publish" and form.non_field_errors():
        # The draft's page shows what to do next, such as reviewing the draft that replaced this one.
        messages.error(request, str(form.non_field_errors()[0]))
        return redirect("organiser:draft", tournament.pk)
    return render(
        request, "tournaments/organiser/act.html", {"tournament": tournament, "form": form}, status=form.reply_status
    )


@for_its_manager
def draft(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = SwapForm(tournament, request.POST if request.method == "POST" else None)
    if _carried_out(request, form):
        return redirect(request.get_full_path())
    drawn = tournament.rounds.draft()
    if drawn is None:
        messages.info(request, _("No round is waiting as a draft."))
        return redirect("organiser:event", tournament.pk)
    context = {
        "tournament": tournament,
        "draft": drawn,
        "sheet": tables.round_sheet(tournament, drawn, request.user, request.GET.get("page")),
        "form": form,
        "ticked": request.POST.getlist("pair"),
        "publish": ACTS["publish"](tournament, initial={"round": drawn.pk}),
    }
    return render(request, "tournaments/organiser/draft.html", context, status=form.reply_status)


def _carried_out(request: HttpRequest, form: ActForm) -> bool:
    if not form.is_valid():
        return False
    try:
        changed = form.perform(form.intent(user_of(request)))
    except Refusal as refusal:
        form.tournament.refresh_from_db()
        form.show_refusal(refusal)
        return False
    messages.add_message(request, *((messages.SUCCESS, form.done) if changed else (messages.INFO, form.unneeded)))
    return True
