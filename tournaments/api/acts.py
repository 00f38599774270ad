"""A route for each of the organiser's acts, made from its declaration."""

from functools import cache
from typing import Any

from django.urls import URLPattern, path
from msgspec import Struct, defstruct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.views import APIView

from foundation.http.endpoints import endpoint
from tournaments.actions.acts import ORGANISER_ACTS
from tournaments.actions.acts.definition import OrganiserAct
from tournaments.api.requests import Reasoned, intent_of, managed
from tournaments.models import Tournament
from tournaments.queries import schemas


class ActDone(Struct):
    """`act` is its line of the log: the earlier one for a repeat, and null if there was nothing to change."""

    act: schemas.ActState | None


def body_of(act: OrganiserAct[Any]) -> type[Struct]:
    """The act's parameters, and a reason."""
    fields: list[tuple[Any, ...]] = []
    for parameter in act.parameters:
        if parameter.default is parameter.empty:
            fields.append((parameter.name, parameter.annotation))
        else:
            fields.append((parameter.name, parameter.annotation, parameter.default))
    return _struct(act.declared.body_name or act.slug.title().replace("-", ""), tuple(fields))


@cache  # acts that share a body share its name in the schema
def _struct(name: str, fields: tuple[Any, ...]) -> type[Struct]:
    return defstruct(name, fields, bases=(Reasoned,), kw_only=True, module=__name__)


def route(act: OrganiserAct[Any]) -> URLPattern:
    class ActView(APIView):
        __doc__ = act.description

        @endpoint(act.declared.summary, find=managed, idempotency_key=True, body=body_of(act))
        def post(self, request: Request, tournament: Tournament, body: Any) -> ActDone:
            arguments = asdict(body)
            intent = intent_of(request, arguments.pop("reason"))
            line = act(tournament, intent, **arguments)
            return ActDone(schemas.act_state(line) if line else None)

    return path(f"tournaments/<str:id>/{act.slug}/", ActView.as_view(), name=f"api-tournament-{act.slug}")


urlpatterns = [route(act) for act in ORGANISER_ACTS.values()]
