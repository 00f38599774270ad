"""QR codes for addresses on this site."""

from functools import lru_cache

import segno
from django.conf import settings
from django.utils.safestring import SafeString


def qr_code(path: str) -> SafeString:
    """An SVG element that takes the size of its box. It is dark on white in either theme, as cameras need."""
    return SafeString(_svg(settings.SITE_URL + path))


@lru_cache(maxsize=256)
def _svg(address: str) -> str:
    return segno.make_qr(address, error="m").svg_inline(omitsize=True, light="#fff", svgclass="qr-code", lineclass=None)
