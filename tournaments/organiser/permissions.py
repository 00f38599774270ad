"""Who gets into the organiser's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from tournaments.policy import access

View = Callable[..., HttpResponse]


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def for_organisers(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        access.check_organiser(user_of(request))
        return view(request, **arguments)

    return login_required(guarded)


def for_its_manager(view: View) -> View:
    """The view is given the tournament in place of its id."""

    @wraps(view)
    def guarded(request: HttpRequest, tournament_id: str, **arguments: Any) -> HttpResponse:
        tournament = access.tournament_with_id(tournament_id, request.user)
        access.check_manager(request.user, tournament)
        return view(request, tournament, **arguments)

    return login_required(guarded)
