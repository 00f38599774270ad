from datetime import datetime

from django.contrib.sessions.models import Session

from foundation.jobs.registry import job


@job("slowplay.forget_expired_sessions", queue="mail", every=3600)
def forget_expired_sessions(now: datetime) -> bool:
    Session.objects.filter(expire_date__lt=now).delete()
    return False
