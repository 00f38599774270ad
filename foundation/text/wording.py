"""Translated sentences with names and cards set into them, safe to put in a page."""

from collections.abc import Iterable
from html import escape

from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import ngettext


def say(sentence: str, **values: object) -> SafeString:
    """Fill a sentence's named placeholders. The sentence and any value not marked safe are escaped."""
    safe = {name: value if isinstance(value, SafeString) else escape(str(value)) for name, value in values.items()}
    return SafeString(escape(sentence) % safe)


def listed(items: Iterable[str], between: str = ", ") -> SafeString:
    return SafeString(between.join(map(conditional_escape, items)))


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def duration(seconds: int) -> str:
    """In the largest unit that divides it."""
    if seconds % 86_400 == 0:
        return ngettext("%(count)s day", "%(count)s days", seconds // 86_400) % {"count": seconds // 86_400}
    if seconds % 3_600 == 0:
        return ngettext("%(count)s hour", "%(count)s hours", seconds // 3_600) % {"count": seconds // 3_600}
    if seconds % 60 == 0:
        return ngettext("%(count)s minute", "%(count)s minutes", seconds // 60) % {"count": seconds // 60}
    return ngettext("%(count)s second", "%(count)s seconds", seconds) % {"count": seconds}


def roughly(seconds: float) -> str:
    """Rounded down to a unit of which there are at least two."""
    unit = next((unit for unit in (86_400, 3_600, 60) if seconds >= 2 * unit), 1)
    return duration(int(seconds // unit) * unit)
