"""User names: any script, told apart without regard to case, and safe in an address."""

import re
import unicodedata
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

MAX_LENGTH = 30
LONGEST_GUEST_NAME = 50
LONGEST_STORED = 64  # a guest's name, with its mark and tag
HOUSE_PREFIX = "house-"
CLOSED_PREFIX = "closed-"
GUEST_MARK = "~"  # as in Bà_Lan~k3f9. No account's name can hold it.
NOT_IN_GUEST_NAMES = '/\\?#%:<>"~@'

_HOUSE_BOT = re.compile(rf"{HOUSE_PREFIX}(easy|normal|expert)-([1-9][0-9]*)")
_HOUSE_NICKNAMES = {
    "easy": ("Mango", "Kiwi", "Fig", "Lychee", "Peach", "Date", "Quince", "Yuzu"),
    "normal": ("Basil", "Ginger", "Sage", "Clove", "Nutmeg", "Thyme", "Vanilla", "Anise"),
    "expert": ("Otter", "Heron", "Raven", "Jackal", "Wolf", "Eagle", "Ibis", "Zebra"),
}
_HOUSE_LEVELS = {
    "easy": gettext_lazy("%(name)s (easy)"),
    "normal": gettext_lazy("%(name)s (normal)"),
    "expert": gettext_lazy("%(name)s (expert)"),
}


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def search_key(typed: str) -> str:
    """To look for within folded names. Only a guest's name has spaces, and they are stored as underscores."""
    return fold(typed).replace(" ", "_")


def display_name(username: str) -> str:
    """What people read. House bots and guests get brackets, which no account's name can imitate."""
    if GUEST_MARK in username:
        return _("%(name)s (guest)") % {"name": guest_name(username)}
    house_bot = _HOUSE_BOT.fullmatch(username)
    if not house_bot:
        return username
    level, number = house_bot[1], int(house_bot[2])
    lap, index = divmod(number - 1, len(_HOUSE_NICKNAMES[level]))
    nickname = _HOUSE_NICKNAMES[level][index]
    if lap:
        nickname = f"{nickname} {lap + 1}"
    return _HOUSE_LEVELS[level] % {"name": nickname}


def guest_name(username: str) -> str:
    """A guest's name as the organiser typed it."""
    return username.rpartition(GUEST_MARK)[0].replace("_", " ")


def guest_username(name: str, tag: str) -> str:
    return f"{name.replace(' ', '_')}{GUEST_MARK}{tag}"


def tidy_guest_name(typed: str) -> str:
    """With single spaces, and without the invisible characters that pasted text brings along."""
    visible = "".join(character for character in typed if unicodedata.category(character) != "Cf")
    return tidy(" ".join(visible.replace("_", " ").split()))


def checked_guest_name(typed: str) -> str:
    """Raises `ValidationError`."""
    name = tidy_guest_name(typed)
    has_letters = any(character.isalnum() for character in name)
    is_plain = name.isprintable() and set(name).isdisjoint(NOT_IN_GUEST_NAMES)
    if not (has_letters and is_plain and len(name) <= LONGEST_GUEST_NAME):
        detail = _("A guest's name has up to 50 characters, with a letter or digit and none of these: %(signs)s")
        raise ValidationError(detail % {"signs": " ".join(NOT_IN_GUEST_NAMES)}, code="invalid")
    return name


def checked(typed: str) -> str:
    """The name as it would be stored. Raises `ValidationError`."""
    name = tidy(typed)
    # Marks too: Thai vowels and tones are not letters to Unicode.
    spelled = all(unicodedata.category(character)[0] in "LMN" or character in "_-." for character in name)
    if not (spelled and 1 <= len(name) <= MAX_LENGTH and name[0].isalnum()):
        raise ValidationError(
            _("A name has up to 30 letters or digits of any script, and may go on with _ - or . but no spaces."),
            code="invalid",
        )
    if fold(name).startswith((HOUSE_PREFIX, CLOSED_PREFIX)):
        raise ValidationError(_("Names that begin with “house-” or “closed-” are kept for the site."), code="reserved")
    return name


class FoldedNameField(models.TextField):
    """A case-folded copy of `username`. The databases fold case differently, and SQLite only for ASCII."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, folded := fold(model_instance.username))
        return folded
