"""The jobs that delete expired sessions and receipts."""

from datetime import datetime

from django.contrib.sessions.models import Session

from foundation import idempotency
from foundation.jobs.registry import job


@job("slowplay.forget_expired_sessions", queue="mail", every=3600)
def forget_expired_sessions(now: datetime) -> bool:
    Session.objects.filter(expire_date__lt=now).delete()
    return False


@job("slowplay.forget_expired_receipts", queue="mail", every=3600)
def forget_expired_receipts(now: datetime) -> bool:
    idempotency.forget_expired(now)
    return False
