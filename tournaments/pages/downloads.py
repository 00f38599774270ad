"""Standings, results and records as whole files."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games.pages import records
from tournaments.policy import access
from tournaments.queries import exports

CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}


@require_safe
def download(request: HttpRequest, tournament_id: str, subject: str, kind: str) -> HttpResponseBase:
    tournament = access.tournament_with_id(tournament_id, request.user)
    stages = {"": None} | {str(index + 1): index for index in range(len(tournament.stages))}
    if (chosen := request.GET.get("stage", "")) not in stages:
        raise Http404
    match subject, kind:
        case "standings", "csv":
            content = exports.standings_csv(tournament, stages[chosen])
        case "standings", "json":
            content = exports.standings_json(tournament, stages[chosen])
        case "results", "csv":
            content = exports.results_csv(tournament)
        case "results", "json":
            content = exports.results_json(tournament)
        case "records", "jsonl":
            return records.download(request, tournament=tournament.pk)
        case _:
            raise Http404
    saved_as = content_disposition_header(True, f"{subject}-{tournament.pk}.{kind}")
    return HttpResponse(content, CONTENT_TYPES[kind], headers={"Content-Disposition": saved_as})
