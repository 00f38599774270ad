"""Entering, checking in, withdrawing and importing a roster."""

from typing import Annotated

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Meta, Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller, viewer
from foundation.http import json_api
from foundation.refusals import Refusal
from tournaments.actions.entering import entries, rosters
from tournaments.api.requests import DRY_RUN, KEY, Reasoned, found, intent_of, is_dry_run, managed
from tournaments.models import EntryStatus
from tournaments.queries import schemas
from tournaments.queries.schemas import EntryState

ROSTER_FORM = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}


class WhoseEntry(Reasoned, kw_only=True):
    """With no `player`, the caller's own."""

    player: Annotated[str, Meta(min_length=1)] | None = None


class NewEntry(WhoseEntry, kw_only=True):
    """`invitation` is the code in a mailed invitation's link."""

    invitation: str = ""


class EntriesQuery(Struct):
    status: EntryStatus | None = None


class EntriesView(APIView):
    @extend_schema(
        summary="Entries, in order of entry",
        operation_id="tournaments_entries_list",
        parameters=[OpenApiParameter("status", str, enum=EntryStatus.values), json_api.PAGE_PARAMETER],
        responses=json_api.page_of(EntryState),
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        listed = entries.entries_of(found(request, id), viewer(request))
        if status := json_api.read_query(request, EntriesQuery).status:
            listed = listed.filter(status=status)
        return json_api.paged(request, listed, lambda page: [schemas.entry_state(entry) for entry in page])

    @extend_schema(
        summary="Enter myself, or enter or invite a player",
        parameters=[KEY],
        request=NewEntry,
        responses={200: EntryState, 201: EntryState},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        tournament, wanted = found(request, id), json_api.read_body(request, NewEntry)
        intent = intent_of(request, wanted.reason)
        entry, is_new = entries.enter(tournament, intent, wanted.player or "", invitation=wanted.invitation)
        return json_api.json_response(schemas.entry_state(entry), 201 if is_new else 200)


class EntryView(APIView):
    @extend_schema(summary="Withdraw", parameters=[OpenApiParameter("reason", str)], responses={204: None})
    def delete(self, request: Request, id: str, name: str) -> HttpResponse:
        entries.withdraw(found(request, id), intent_of(request, json_api.read_query(request, Reasoned).reason), name)
        return HttpResponse(status=204)


class CheckInView(APIView):
    @extend_schema(summary="Confirm that I will play", request=WhoseEntry, responses=EntryState)
    def post(self, request: Request, id: str) -> HttpResponse:
        tournament, wanted = found(request, id), json_api.read_body(request, WhoseEntry)
        entry = entries.check_in(tournament, intent_of(request, wanted.reason), wanted.player or "")
        return json_api.json_response(schemas.entry_state(entry))


class RosterView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Enter or invite the players in a file",
        parameters=[DRY_RUN],
        request={"multipart/form-data": ROSTER_FORM},
        responses=rosters.RosterReport,
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        tournament = managed(request, id)
        if not request.content_type.lower().startswith("multipart/form-data") or "file" not in request.data:
            raise Refusal(400, "invalid", "Send the roster as multipart/form-data, in a field named `file`.")
        source = request.FILES["file"].read() if "file" in request.FILES else request.POST["file"]
        if is_dry_run(request):
            return json_api.json_response(rosters.preview(tournament, caller(request), source))
        return json_api.json_response(rosters.enter(tournament, intent_of(request), source))
