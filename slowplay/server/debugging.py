"""`slowplay serve --debug`: Django's debug pages, for this machine only, and a restart whenever a file changes."""

import ipaddress
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.core.management.base import OutputWrapper
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port

from slowplay.middleware import Handler
from slowplay.server.supervisor import own_command

PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")
WATCHED = (".py", ".html", ".txt", ".mo")


def is_this_machine(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def check_is_private(host: str) -> None:
    if not (is_this_machine(host) and is_this_machine(urlsplit(settings.SITE_URL).hostname)):
        raise CommandError(
            "Debug pages show secrets and hidden cards, so --host and SLOWPLAY_URL must be this machine."
        )


def this_machine_only(get_response: Handler) -> Handler:
    """Middleware. A tunnel or proxy also arrives from this machine, so the host name and its headers count too."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        host, _port = split_domain_port(request.headers.get("Host", ""))
        is_local = is_this_machine(request.META["REMOTE_ADDR"]) and is_this_machine(host.strip("[]"))
        if not is_local or any(name in request.headers for name in PROXY_HEADERS):
            detail = "This site is being debugged, and answers only its own machine.\n"
            return HttpResponse(detail, status=403, content_type="text/plain")
        return get_response(request)

    return middleware


def serve_and_reload(arguments: list[str], output: OutputWrapper) -> None:
    """Until a signal. A site that fails to start, as on a syntax error, is tried again after the next change."""
    stopping = threading.Event()
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: stopping.set())
    environment = {**os.environ, "SLOWPLAY_DEBUG": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    while not stopping.is_set():
        before = _change_times()
        with subprocess.Popen(own_command("serve", *arguments), env=environment) as site:
            try:
                while not stopping.wait(0.5):
                    if _change_times() != before:
                        output.write("A file changed; restarting.")
                        output.flush()
                        break
            finally:
                site.terminate()


def _change_times() -> dict[Path, float]:
    root = Path(apps.get_app_config("slowplay").path).parent
    folders = [settings.ASSETS / "templates", settings.ASSETS / "locale"]
    folders += [Path(app.path) for app in apps.get_app_configs() if Path(app.path).parent == root]
    times = {}
    for folder in folders:
        for path in folder.rglob("*"):
            if path.suffix in WATCHED:
                with suppress(FileNotFoundError):  # an editor is replacing it
                    times[path] = path.stat().st_mtime
    return times
