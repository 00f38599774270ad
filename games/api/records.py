"""`/api/v1/records/`: published records in bulk."""

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from foundation.http import json_api
from foundation.http.endpoints import endpoint
from foundation.http.json_api import Page
from games.queries import archives, bulk_records


class RecordsQuery(Struct):
    tournament: str | None = None
    player: str | None = None
    game: str | None = None


class RecordsView(APIView):
    @endpoint("Published records, newest first", operation_id="records_list")
    def get(self, request: Request, query: RecordsQuery) -> Page[archives.MatchRecord]:
        matches = bulk_records.matches_chosen(
            request.user, tournament=query.tournament, player=query.player, game=query.game
        )
        ids = matches.published().order_by("-created_at", "pk").values_list("pk", flat=True)
        return json_api.paged(request, ids, archives.records_of)
