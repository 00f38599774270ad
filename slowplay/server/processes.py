"""What the long-running commands share."""

import logging
import os
import socket

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.management.base import OutputWrapper
from django.db import connection

from accounts.auth.signup_policy import first_admin_link
from foundation import redis_connection
from foundation.db.migrating import migrate

logger = logging.getLogger(__name__)


def add_address_arguments(parser: CommandParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")


def can_run_apart() -> bool:
    """Whether the site can run as several processes. That needs PostgreSQL and Redis.

    SQLite cannot wake a request in another process, and the embedded broker cannot reach a worker in one.
    """
    return bool(settings.REDIS_URL) and connection.vendor == "postgresql"


def check_can_run_apart() -> None:
    if not can_run_apart():
        raise CommandError("Separate processes need DATABASE_URL and REDIS_URL; without them use `slowplay serve`.")


def warn_of_unchecked_certificate() -> None:
    if settings.REDIS_URL and redis_connection.read_url(settings.REDIS_URL).skips_certificate:
        logger.warning(
            "Redis's certificate is not checked. End REDIS_URL with ?ssl_cert_reqs=required, "
            "and add &ssl_ca_certs=FILE if its issuer is your own."
        )


def open_site(host: str, port: int, output: OutputWrapper) -> socket.socket:
    """Take the port, migrate, and say where the site is."""
    listener = _listen_on(host, port)
    if not os.environ.get("SLOWPLAY_URL"):
        _adopt_address(listener, output)
    warn_of_unchecked_certificate()
    migrate()
    output.write(f"Slowplay is at {settings.SITE_URL}/ (data in {settings.DATA_FOLDER})")
    output.flush()
    return listener


def offer_first_admin_link(output: OutputWrapper) -> None:
    if link := first_admin_link():
        output.write(f"Create the administrator with this link, which works once: {link}")
        output.flush()


def _listen_on(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=4096)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try another --host or --port.") from None


def _adopt_address(listener: socket.socket, output: OutputWrapper) -> None:
    """With no SLOWPLAY_URL, links point to where we listen."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        output.write("To let other machines in, set SLOWPLAY_URL to the address that they will use.")
        host = "127.0.0.1"
    host = f"[{host}]" if ":" in host else host
    settings.SITE_URL = f"http://{host}:{port}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
