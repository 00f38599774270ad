"""The default rate limit, for every API view that has no limit of its own."""

from typing import Any

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from foundation.http.rate_limits import spend


class ReadsAndWrites(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        spend("reads" if request.method in SAFE_METHODS else "writes", request.user, request)
        return True
