"""Everything that the site holds about a player. Each app adds its share in a `personal_data.py` of its own."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from accounts.signals import export_requested


@dataclass
class Part:
    """Which file of an export is being made. A very long list is spread over several, so that each is quick."""

    number: int
    total: int = 1

    def share_of(self, rows: QuerySet[Any, Any], at_once: int) -> QuerySet[Any, Any]:
        """This file's share of the rows, which must be in a fixed order, oldest first."""
        self.total = max(self.total, math.ceil(rows.count() / at_once))
        return rows[(self.number - 1) * at_once : self.number * at_once]


def export_of(user: User, now: datetime, number: int = 1) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    part = Part(number)
    answers: list[Any] = export_requested.send(User, user=user, part=part)
    for _receiver, share in answers:
        sections.update(share)
    numbering = {"part": part.number, "parts": part.total} if part.total > 1 else {}
    return {"exported_at": now, **numbering, **dict(sorted(sections.items()))}
