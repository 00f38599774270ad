"""API tokens: issuing, revoking, and finding the account behind one."""

import secrets
from hashlib import sha256

from django.db import DEFAULT_DB_ALIAS, transaction
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from accounts.models import Token, User
from foundation.db import sql
from foundation.db.locks import take_lock
from foundation.http import rate_limits
from foundation.refusals import Refusal

# What the API needs of its caller; any other field loads when it is first read.
_FIELDS = ("id", "is_superuser", "username", "kind", "owner_id", "is_active", "is_organiser")
_BEARER = f"""
    SELECT {", ".join(f"account.{field}" for field in _FIELDS)}
    FROM accounts_token token JOIN accounts_user account ON account.id = token.user_id
    WHERE token.digest = %s AND account.is_active AND account.kind <> 'guest'
"""


def new_token(form_key: str = "") -> str:
    """A form that is sent again can show its token again, although only the token's digest is stored."""
    seed = form_key or secrets.token_hex(32)
    return f"slp_{urlsafe_base64_encode(salted_hmac('API token', seed, algorithm='sha256').digest())}"


def issue_token(user: User, name: str = "", token: str = "") -> str:
    token = token or new_token()
    Token.objects.create(user=user, name=name, digest=digest_of(token))
    return token


@transaction.atomic
def request_token(user: User, name: str, token: str = "") -> str:
    """`issue_token` for what a player asks on the site, where there is a limit."""
    if not user.is_active:
        raise Refusal(403, "banned", _("A banned account cannot have a new token."))
    take_lock(f"tokens:{user.pk}")
    most = rate_limits.allowance("tokens", user)
    if most and user.tokens.count() >= most:
        detail = _("An account may have %(most)d tokens. Revoke one first.")
        raise Refusal(409, "too_many_tokens", detail % {"most": most})
    return issue_token(user, name, token)


def revoke_token(user: User, token_id: int) -> None:
    """The token stops working from the next request. Revoking twice is harmless."""
    user.tokens.filter(pk=token_id).delete()


def bearer_of(token: str) -> User | None:
    rows = sql.fetch(_BEARER, [digest_of(token)])
    return User.from_db(DEFAULT_DB_ALIAS, _FIELDS, rows[0]) if rows else None


def digest_of(token: str) -> str:
    # Tokens are random, so a slow hash would add nothing.
    return sha256(token.encode()).hexdigest()
