"""Translated sentences with names and cards set into them, safe to put in a page."""

import re
from collections.abc import Iterable
from html import escape

from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import ngettext, pgettext

_YOU_TAG = '<span class="who me">'
_YOU_MID_SENTENCE = re.compile(f"(?<=.){_YOU_TAG}[^<]*")
_SECOND_STOP = re.compile(r"([.!?](?:</\w+>)*)\.$")


def say(sentence: str, **values: object) -> SafeString:
    """Fill a sentence's named placeholders. The sentence and any value not marked safe are escaped."""
    safe = {name: value if isinstance(value, SafeString) else escape(str(value)) for name, value in values.items()}
    text = escape(sentence) % safe
    text = _YOU_MID_SENTENCE.sub(lambda found: found[0].lower(), text)
    if sentence.endswith(")s."):  # the value may bring its own stop, as "No Petting!" does
        text = _SECOND_STOP.sub(r"\1", text)
    return SafeString(text)


def you() -> SafeString:
    """Stands for the reader's own name. `say` drops its capital in the middle of a sentence."""
    word = pgettext("the reader, in place of their name", "You")
    return SafeString(f"{_YOU_TAG}{escape(word)}</span>")


def is_you(name: str) -> bool:
    return name.startswith(_YOU_TAG)


def listed(items: Iterable[str], between: str = ", ") -> SafeString:
    return SafeString(between.join(map(conditional_escape, items)))


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def duration(seconds: int) -> str:
    """The duration in words, in the largest unit that divides it."""
    if seconds % 86_400 == 0:
        return ngettext("%(count)s day", "%(count)s days", seconds // 86_400) % {"count": seconds // 86_400}
    if seconds % 3_600 == 0:
        return ngettext("%(count)s hour", "%(count)s hours", seconds // 3_600) % {"count": seconds // 3_600}
    if seconds % 60 == 0:
        return ngettext("%(count)s minute", "%(count)s minutes", seconds // 60) % {"count": seconds // 60}
    return ngettext("%(count)s second", "%(count)s seconds", seconds) % {"count": seconds}


def roughly(seconds: float) -> str:
    """In a unit of which there are at least two.

    Rounded down, except in the last tenth of a unit, so that a fresh clock shows its full time.
    """
    for unit in (86_400, 3_600, 60):
        count = int(seconds / unit + 0.1)
        if count >= 2:
            return duration(count * unit)
    return duration(int(seconds))
