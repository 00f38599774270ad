"""The signed-in player of a request."""

from django.http import HttpRequest

from accounts.models import User


def player_of(request: HttpRequest) -> User:
    """Only for pages that require signing in."""
    assert isinstance(request.user, User)
    return request.user
