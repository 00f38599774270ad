"""Everything that the site holds about a player. Each app adds its share in a `personal_data.py` of its own."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.utils.module_loading import autodiscover_modules

from accounts.models import User

# Returns what `DjangoJSONEncoder` can write. It must hold no secret: no token, no key and nobody else's cards.
Section = Callable[[User], Any]

_SECTIONS: dict[str, Section] = {}


def section(name: str) -> Callable[[Section], Section]:
    def register(function: Section) -> Section:
        _SECTIONS[name] = function
        return function

    return register


def export_of(user: User, now: datetime) -> dict[str, Any]:
    autodiscover_modules("personal_data")
    return {"exported_at": now, **{name: _SECTIONS[name](user) for name in sorted(_SECTIONS)}}
