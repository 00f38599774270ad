"""How a model field is marked as one of a tournament's settings.

That is the setting's only definition. The API's body and reply, the organiser's form and the log are made from it.
"""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

from django.db import models
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

AnyField = TypeVar("AnyField", bound="models.Field[Any, Any]")

ENTRY_CONDITIONS = _("entry conditions")


class Section(Enum):
    """The folded sections of the organiser's form, in order."""

    WHO = _("Who may enter")
    TIMES = _("Opening times and check-in")
    PLAY = _("Seeds, ratings and reviewing rounds")


@dataclass(frozen=True)
class Setting:
    field: "models.Field[Any, Any]"
    label: "_StrOrPromise"
    section: Section | None = None  # with none, the form's template places it
    help_text: "_StrOrPromise" = ""
    bounds: tuple[int, int] | None = None  # of a number, or of a text's length
    is_duration: bool = False  # in seconds
    after_start: bool = False  # whether it can still change once the tournament has started
    logged_as: "_StrOrPromise" = ENTRY_CONDITIONS  # in "What changed: …"

    @property
    def is_optional(self) -> bool:
        """Whether the API says null for "none". A choice of text stores that as ""."""
        return self.field.null or bool(self.field.choices and self.field.blank)


def setting(field: AnyField, label: "_StrOrPromise", section: Section | None = None, **more: Any) -> AnyField:
    """Mark a model field as a setting. `more` are the other attributes of `Setting`."""
    field.setting = Setting(field, label, section, **more)  # type: ignore[attr-defined]
    return field


def settings_of(model: type[models.Model]) -> dict[str, Setting]:
    return {field.name: field.setting for field in model._meta.fields if hasattr(field, "setting")}
