"""Everything that the site holds about a player. Each app adds its share in a `personal_data.py` of its own."""

from datetime import datetime
from typing import Any

from accounts.models import User
from accounts.signals import export_requested


def export_of(user: User, now: datetime) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    answers: list[Any] = export_requested.send(User, user=user)
    for _receiver, share in answers:
        sections.update(share)
    return {"exported_at": now, **dict(sorted(sections.items()))}
