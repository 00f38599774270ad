"""Sentences made by modules that know nothing of Django, in a form that the site can still translate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

LONGEST_VALUE = 80


def gettext_noop(template: str) -> str:
    """Mark a template for `makemessages`, which looks for this name."""
    return template


@dataclass(frozen=True, slots=True)
class Phrase:
    """An English template with `%(named)s` placeholders, and what fills them. Plain text: escape it for HTML."""

    template: str
    values: Mapping[str, str | int] = field(default_factory=dict, hash=False)

    def worded(self, translate: Callable[[str], str] = gettext_noop) -> str:
        """The sentence in English or, given Django's `gettext`, in the reader's language."""
        return translate(self.template) % {name: _shortened(value) for name, value in self.values.items()}

    def __str__(self) -> str:
        return self.worded()


def _shortened(value: str | int) -> str | int:
    return value[:LONGEST_VALUE] + "…" if isinstance(value, str) and len(value) > LONGEST_VALUE else value
