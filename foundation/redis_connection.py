"""Parses REDIS_URL in one place, because Celery and redis-py would each read it differently."""

import ssl
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

if TYPE_CHECKING:
    import redis

CERTIFICATE_CHECKS = {"none": ssl.CERT_NONE, "optional": ssl.CERT_OPTIONAL, "required": ssl.CERT_REQUIRED}


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    db: int
    username: str | None
    password: str | None
    tls: dict[str, Any]  # redis-py's `ssl_*` arguments; empty without TLS

    @property
    def skips_certificate(self) -> bool:
        return self.tls.get("ssl_cert_reqs") == ssl.CERT_NONE


def read_url(url: str) -> Address:
    try:
        parts = urlsplit(url)
        query = dict(parse_qsl(parts.query))
        tls = {name: value for name, value in query.items() if name.startswith("ssl_")}
        if parts.scheme not in ("redis", "rediss") or (tls and parts.scheme == "redis"):
            raise ValueError
        return Address(
            host=unquote(parts.hostname or "127.0.0.1"),
            port=parts.port or 6379,
            db=int(query.get("db") or parts.path.strip("/") or 0),
            username=unquote(parts.username or "") or query.get("username"),
            password=unquote(parts.password or "") or query.get("password"),
            tls=_tls_arguments(tls) if parts.scheme == "rediss" else {},
        )
    except (KeyError, ValueError):
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://host:6379/0 or rediss://host:6379/0?ssl_cert_reqs=required."
        ) from None


def _tls_arguments(given: dict[str, str]) -> dict[str, Any]:
    """A bare rediss:// checks no certificate, as in Celery. Some hosting services sign their own."""
    check = given.get("ssl_cert_reqs", "required" if given else "none").lower().removeprefix("cert_")
    check_hostname = check != "none" and given.get("ssl_check_hostname", "").lower() != "false"
    return given | {"ssl_cert_reqs": CERTIFICATE_CHECKS[check], "ssl_check_hostname": check_hostname}


def client(url: str, timeout: float) -> "redis.Redis":
    """It tries once, so that a caller waits for a dead Redis no longer than `timeout` seconds."""
    import redis  # slow to load, and a site with no Redis never needs it
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    address = read_url(url)
    return redis.Redis(
        host=address.host,
        port=address.port,
        db=address.db,
        username=address.username,
        password=address.password,
        ssl=bool(address.tls),
        socket_timeout=timeout,
        socket_connect_timeout=timeout,
        retry=Retry(NoBackoff(), 0),
        **address.tls,
    )
