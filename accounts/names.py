"""User names: any script, told apart without regard to case, and safe in an address."""

import re
import unicodedata
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

MAX_LENGTH = 30
HOUSE_PREFIX = "house-"
CLOSED_PREFIX = "closed-"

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


def display_name(username: str) -> str:
    """What people read. A house bot gets a nickname, whose brackets no account's name can imitate."""
    house_bot = _HOUSE_BOT.fullmatch(username)
    if not house_bot:
        return username
    level, number = house_bot[1], int(house_bot[2])
    lap, index = divmod(number - 1, len(_HOUSE_NICKNAMES[level]))
    nickname = _HOUSE_NICKNAMES[level][index]
    if lap:
        nickname = f"{nickname} {lap + 1}"
    return _HOUSE_LEVELS[level] % {"name": nickname}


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
    """Follows `username`. The databases' own case folding differs, and SQLite's knows only ASCII."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, folded := fold(model_instance.username))
        return folded
