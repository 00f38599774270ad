"""`/healthz`: whether the database, the broker and the workers are working."""

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from foundation import redis_connection
from slowplay.operations import backlog, storage

BEHIND_AFTER = 60  # seconds


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """503 only without the database. In any other trouble, a proxy should keep sending requests."""
    broker = broker_state()
    try:
        ages = backlog.ages(timezone.now())
        set_aside = sum(backlog.set_aside().values())
    except Error:
        return without_database(broker)
    oldest = max(ages.values())
    writes = storage.WRITES.state()
    is_troubled = broker == "down" or writes != "ok" or oldest > BEHIND_AFTER or set_aside
    report = {
        "status": "degraded" if is_troubled else "ok",
        "database": "up",
        "writes": writes,
        "broker": broker,
        "oldest_due_seconds": oldest,
        "due_seconds": ages,
        "set_aside": set_aside,
    }
    return JsonResponse(report)


def without_database(broker: str) -> JsonResponse:
    report = {"status": "down", "database": "down", "writes": "failing", "broker": broker}
    return JsonResponse(report, status=503, headers={"Retry-After": "2"})


def broker_state() -> str:
    if not settings.REDIS_URL:
        return "embedded"
    try:
        with redis_connection.client(settings.REDIS_URL, timeout=0.3) as broker:
            broker.ping()
    except Exception:  # whatever stops us stops the workers too, such as a missing certificate file
        return "down"
    return "up"
