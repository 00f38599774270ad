"""Who is calling the API."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from accounts.auth.tokens import bearer_of, digest_of
from accounts.models import Ban, User
from foundation.http import rate_limits
from foundation.refusals import Refusal


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, token = header.partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(401, "invalid_token", "The header must read `Authorization: Bearer TOKEN`.")
        if not (user := bearer_of(token.strip())):
            rate_limits.spend("bad_tokens", None, request)
            raise Refusal(401, "invalid_token", _why_refused(token.strip()))
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _why_refused(token: str) -> str:
    banned = User.objects.filter(tokens__digest=digest_of(token), is_active=False).first()
    ban = Ban.objects.shutting_out(banned) if banned else None
    if ban is None:
        return "This token is unknown or revoked, or its account is closed."
    until = f"until {ban.ends_at:%Y-%m-%d %H:%M} UTC" if ban.ends_at else "until staff lift the ban"
    reason = f"The reason: {ban.reason}" if ban.reason else "No reason was recorded."
    return f"This token's account is banned {until}. {reason}"


def viewer(request: Request) -> User | None:
    return request.user if isinstance(request.user, User) else None


def caller(request: Request) -> User:
    """The account that is calling. A caller with no token gets 401."""
    if not isinstance(request.user, User):
        raise NotAuthenticated
    return request.user
