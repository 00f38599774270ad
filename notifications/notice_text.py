"""A notice is stored as a template and its values, and worded only when its reader's language and zone are known."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec
from django.utils import formats, timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext

from accounts.names import display_name
from foundation.text.phrases import Phrase

if TYPE_CHECKING:
    from django.utils.functional import _StrPromise


@dataclass(frozen=True)
class Players:
    """Shown as a list of display names, since a house bot's is translated."""

    usernames: list[str]


# A moment is given in the reader's time zone; a Phrase or a gettext_lazy text, in their language.
Value: TypeAlias = "str | int | datetime | Phrase | Players | _StrPromise"

FOR_BOT = "for_bot"  # the value that names a bot, in a notice that its owner gets in its place


def pack(values: Mapping[str, Value]) -> str:
    return msgspec.json.encode({name: _packed(value) for name, value in values.items()}).decode()


def repack(packed: str, changes: Mapping[str, Value]) -> str:
    changed = {name: _packed(value) for name, value in changes.items()}
    return msgspec.json.encode(msgspec.json.decode(packed) | changed).decode()


def worded(template: str, packed: str) -> str:
    """Plain text, in the active language and time zone."""
    values = {name: _unpacked(value) for name, value in msgspec.json.decode(packed).items()}
    text = gettext(template) % values
    if FOR_BOT in values:
        return gettext("For your bot %(bot)s: %(text)s") % {"bot": values[FOR_BOT], "text": text}
    return text


def moment_in_words(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "MOMENT_IN_A_NOTICE")


def _packed(value: Value) -> Any:
    if isinstance(value, datetime):
        return {"at": value.isoformat()}
    if isinstance(value, Players):
        return {"players": value.usernames}
    if isinstance(value, Phrase):
        return {"template": value.template, "values": dict(value.values)}
    if isinstance(value, Promise):
        with translation.override(None):
            return {"text": str(value)}
    return value if isinstance(value, int) else str(value)


def _unpacked(value: Any) -> str | int:
    if isinstance(value, str | int):
        return value
    if "at" in value:
        return moment_in_words(datetime.fromisoformat(value["at"]))
    if "players" in value:
        return ", ".join(display_name(name) for name in value["players"])
    if "text" in value:
        return gettext(value["text"])
    return Phrase(value["template"], value["values"]).worded(gettext)
