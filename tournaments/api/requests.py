"""What the tournament routes share."""

from typing import Annotated

from django.utils import timezone
from msgspec import Meta, Struct
from rest_framework.request import Request

from accounts.auth.bearer import caller, viewer
from tournaments.log import Intent
from tournaments.models import Tournament
from tournaments.policy import access
from tournaments.queries import schemas


class Reasoned(Struct, kw_only=True):
    """The reason goes in the log."""

    reason: str = ""


class DryRun(Struct):
    dry_run: Annotated[bool, Meta(description="Only say what would happen.")] = False


def intent_of(request: Request, reason: str = "") -> Intent:
    return Intent(caller(request), timezone.now(), reason, request.headers.get("Idempotency-Key", ""))


def found(request: Request, tournament_id: str) -> Tournament:
    return access.tournament_with_id(tournament_id, viewer(request))


def managed(request: Request, tournament_id: str) -> Tournament:
    tournament = found(request, tournament_id)
    access.check_manager(viewer(request), tournament)
    return tournament


def organisers_only(request: Request) -> None:
    access.check_organiser(caller(request))


def state_of(request: Request, tournament: Tournament) -> schemas.TournamentState:
    return schemas.tournament_states([tournament], viewer(request))[0]
