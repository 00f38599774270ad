"""What a chat service shows for a link to a page. Put a `LinkPreview` in the page's context as `link_preview`."""

from dataclasses import dataclass

from django.conf import settings
from django.templatetags.static import static
from django.utils.text import Truncator

from foundation.text.controls import without_controls

SITE_PICTURE = "site/link-preview.png"
LONGEST_LINE = 200


@dataclass(frozen=True)
class LinkPreview:
    """Plain text that a signed-out visitor may read, whoever asks: a browser may share the preview of an open page."""

    title: str
    line: str
    picture: str = SITE_PICTURE  # a static PNG of 1200 by 630, since chat services do not show SVG

    @property
    def short_line(self) -> str:
        return Truncator(" ".join(without_controls(self.line).split())).chars(LONGEST_LINE)

    @property
    def picture_url(self) -> str:
        return settings.SITE_URL + static(self.picture)


def line_of(*parts: object) -> str:
    """Joins the parts that are not empty."""
    return " · ".join(str(part) for part in parts if part)
