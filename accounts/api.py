"""`/api/v1/me/`: the account that a token belongs to."""

from typing import Literal

from django.urls import path
from msgspec import Struct
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http.endpoints import endpoint


class Me(Struct):
    name: str
    kind: Literal["person", "bot", "house"]
    bot: bool
    owner: str | None
    staff: bool
    organiser: bool


class MeView(APIView):
    permission_classes = [IsAuthenticated]

    @endpoint("Who I am")
    def get(self, request: Request) -> Me:
        user = caller(request)
        owner = user.owner.username if user.owner else None
        kind: Literal["person", "bot", "house"] = user.kind  # type: ignore[assignment]
        return Me(user.username, kind, kind != "person", owner, user.is_superuser, user.can_organise)


urlpatterns = [path("me/", MeView.as_view(), name="api-me")]
