"""What the tournament routes share."""

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request

from accounts.auth.bearer import caller, viewer
from foundation.http import json_api
from tournaments.log import Intent
from tournaments.models import Tournament
from tournaments.policy import access
from tournaments.queries import schemas

KEY = OpenApiParameter(
    "Idempotency-Key", str, OpenApiParameter.HEADER, description="Requests with the same key count once."
)
DRY_RUN = OpenApiParameter("dry_run", bool, description="Only say what would happen.")


class Reasoned(Struct, kw_only=True):
    """The reason goes in the log."""

    reason: str = ""


class _DryRunQuery(Struct):
    dry_run: bool = False


def is_dry_run(request: Request) -> bool:
    return json_api.read_query(request, _DryRunQuery).dry_run


def intent_of(request: Request, reason: str = "") -> Intent:
    return Intent(caller(request), timezone.now(), reason, request.headers.get("Idempotency-Key", ""))


def found(request: Request, tournament_id: str) -> Tournament:
    return access.tournament_with_id(tournament_id, viewer(request))


def managed(request: Request, tournament_id: str) -> Tournament:
    tournament = found(request, tournament_id)
    access.check_manager(viewer(request), tournament)
    return tournament


def tournament_response(request: Request, tournament: Tournament, status: int = 200) -> HttpResponse:
    return json_api.json_response(schemas.tournament_states([tournament], viewer(request))[0], status)


def csv_response(contents: bytes, file_name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file_name)}
    return HttpResponse(contents, content_type="text/csv; charset=utf-8", headers=headers)
