"""Entering, checking in, withdrawing and importing a roster."""

from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller, viewer
from foundation.http import json_api
from foundation.http.endpoints import Reply, endpoint
from foundation.http.json_api import Page
from foundation.refusals import Refusal
from tournaments.actions.entering import entries, rosters
from tournaments.api.requests import DryRun, Reasoned, found, intent_of, managed
from tournaments.models import EntryStatus, Tournament
from tournaments.queries import schemas
from tournaments.queries.schemas import EntryState

_ADDRESSES = {"type": "array", "items": {"type": "string"}}
ROSTER_FORM = {
    "type": "object",
    "properties": {
        "file": {"type": "string", "format": "binary"},
        "use_account": _ADDRESSES,
        "use_email": _ADDRESSES,
        "as_guest": _ADDRESSES,
    },
    "required": ["file"],
}


class WhoseEntry(Reasoned, kw_only=True):
    """With no `player`, the caller's own."""

    player: Annotated[str, Meta(min_length=1)] | None = None


class NewEntry(WhoseEntry, kw_only=True):
    """`invitation` is the code in a mailed invitation's link. `guest` names somebody with no account."""

    invitation: str = ""
    guest: str | None = None


class EntriesQuery(Struct):
    status: EntryStatus | None = None


class EntriesView(APIView):
    @endpoint("Entries, in order of entry", find=found, operation_id="tournaments_entries_list")
    def get(self, request: Request, tournament: Tournament, query: EntriesQuery) -> Page[EntryState]:
        listed = entries.entries_of(tournament, viewer(request))
        if query.status:
            listed = listed.filter(status=query.status)
        return json_api.paged(request, listed, lambda page: [schemas.entry_state(entry) for entry in page])

    @endpoint("Enter myself, or enter or invite a player", find=found, statuses=(201, 200), idempotency_key=True)
    def post(self, request: Request, tournament: Tournament, body: NewEntry) -> Reply[EntryState]:
        intent = intent_of(request, body.reason)
        if body.guest is None:
            entry, is_new = entries.enter(tournament, intent, body.player or "", invitation=body.invitation)
        elif body.player:
            raise Refusal(400, "invalid", "Give either `player` or `guest`, not both.")
        else:
            entry, is_new = entries.enter_guest(tournament, intent, body.guest)
        return Reply(schemas.entry_state(entry), 201 if is_new else 200)


class EntryView(APIView):
    @endpoint("Withdraw", find=found)
    def delete(self, request: Request, tournament: Tournament, name: str, query: Reasoned) -> None:
        entries.withdraw(tournament, intent_of(request, query.reason), name)


class CheckInView(APIView):
    @endpoint("Confirm that I will play", find=found)
    def post(self, request: Request, tournament: Tournament, body: WhoseEntry) -> EntryState:
        entry = entries.check_in(tournament, intent_of(request, body.reason), body.player or "")
        return schemas.entry_state(entry)


class RosterView(APIView):
    parser_classes = [MultiPartParser]

    @endpoint(
        "Enter or invite the players in a file", find=managed, documented_body={"multipart/form-data": ROSTER_FORM}
    )
    def post(self, request: Request, tournament: Tournament, query: DryRun) -> rosters.RosterReport:
        if not request.content_type.lower().startswith("multipart/form-data") or "file" not in request.data:
            raise Refusal(400, "invalid", "Send the roster as multipart/form-data, in a field named `file`.")
        source = request.FILES["file"].read() if "file" in request.FILES else request.POST["file"]
        choices = {email.lower(): True for email in request.POST.getlist("use_account")}
        choices |= {email.lower(): False for email in request.POST.getlist("use_email")}
        choices |= dict.fromkeys(request.POST.getlist("as_guest"), False)
        if query.dry_run:
            return rosters.preview(tournament, caller(request), source, choices)
        return rosters.enter(tournament, intent_of(request), source, choices)
