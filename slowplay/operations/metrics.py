"""Prometheus metrics. Requests are counted by each web process; the rest is read from the database at each scrape."""

import logging
import time
from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port, validate_host
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from games.models import LiveMatch
from notifications.mail import stuck
from notifications.models import Letter
from slowplay.middleware import Handler
from slowplay.operations import backlog, storage
from slowplay.operations.health import broker_state
from slowplay.operations.logs import route_of
from tournaments.models import Status, Tournament

logger = logging.getLogger("slowplay.requests")


class _Site(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield _by_kind("slowplay_due_seconds", "Age of the oldest due work.", backlog.ages(timezone.now()))
        yield _by_kind("slowplay_set_aside", "Rows that keep failing.", backlog.set_aside())
        running = Tournament.objects.filter(status=Status.RUNNING).count()
        yield _by_kind("slowplay_open", "In play.", {"matches": LiveMatch.objects.count(), "tournaments": running})
        unsent = stuck.notices().count() + Letter.objects.count()
        yield GaugeMetricFamily("slowplay_mail_unsent", "Mail that waits for the mail server.", unsent)
        yield GaugeMetricFamily("slowplay_broker_up", "1 if the broker answers.", broker_state() != "down")
        is_writable = storage.WRITES.state() == "ok"
        yield GaugeMetricFamily("slowplay_database_writable", "1 if writes work and the disk has room.", is_writable)


def _by_kind(name: str, meaning: str, values: dict[str, float] | dict[str, int]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(name, meaning, labels=["kind"])
    for kind, value in values.items():
        gauge.add_metric([kind], value)
    return gauge


REGISTRY = CollectorRegistry()
REGISTRY.register(_Site())
ProcessCollector(registry=REGISTRY)
REQUESTS = Histogram(
    "slowplay_request_seconds",
    "Time spent on a request, not counting its waiting.",
    ["route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.5, 2.5),
    registry=REGISTRY,
)


def measure_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        response = get_response(request)
        seconds, route = time.perf_counter() - began, route_of(request)
        REQUESTS.labels(route, response.status_code).observe(seconds)
        logger.info("%s %s %s in %.0f ms", request.method, route, response.status_code, 1000 * seconds)
        return response

    return middleware


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not _may_scrape(request):
        detail = "Metrics are for this machine, or for the bearer of SLOWPLAY_METRICS_TOKEN.\n"
        return HttpResponse(detail, status=403, content_type="text/plain")
    return HttpResponse(generate_latest(REGISTRY), content_type=CONTENT_TYPE_LATEST)


def _may_scrape(request: HttpRequest) -> bool:
    if settings.METRICS_TOKEN:
        return constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}")
    is_direct = request.META["REMOTE_ADDR"] in ("127.0.0.1", "::1") and "X-Forwarded-For" not in request.headers
    return is_direct and not _names_another_site(request)


def _names_another_site(request: HttpRequest) -> bool:
    """A page in a browser on this machine can point its own domain here. An address or a bare name cannot be that."""
    host, _port = split_domain_port(request.headers.get("Host", ""))
    is_domain = "." in host and not host.replace(".", "").isdigit()
    return is_domain and not validate_host(host, settings.ALLOWED_HOSTS)
