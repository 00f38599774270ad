"""What the channels that speak HTTP share."""

import re
from datetime import datetime, timedelta
from typing import Any

import requests
from django.utils.http import parse_http_date_safe

LONGEST_PAUSE = timedelta(days=1)  # that a service can ask for


class SessionWithoutRedirects(requests.Session):
    def get_redirect_target(self, resp: Any) -> None:
        """A redirect could lead anywhere, so none is followed."""


def retry_after(response: requests.Response, now: datetime) -> timedelta:
    """The header holds seconds or a date."""
    given = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", given):
        return pause_of(float(given))
    if moment := parse_http_date_safe(given):
        return pause_of(moment - now.timestamp())
    return timedelta()


def pause_of(seconds: float) -> timedelta:
    return timedelta(seconds=min(max(0, seconds), LONGEST_PAUSE.total_seconds()))
