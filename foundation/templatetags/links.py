from typing import Any

from django import template
from django.conf import settings
from django.utils.encoding import escape_uri_path
from django.utils.html import urlize
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from foundation.link_previews import LinkPreview
from foundation.text.controls import without_controls

register = template.Library()


@register.filter
def with_links(text: str) -> SafeString:
    """A user's text, escaped, with its web and mail addresses as links. A link always shows where it leads."""
    return SafeString(urlize(without_controls(str(text)), nofollow=True, autoescape=True))


@register.inclusion_tag("site/link_preview.html", takes_context=True)
def link_preview_tags(context: template.Context) -> dict[str, Any]:
    """A page with no preview of its own gets the site's, without its address, which may hold a key."""
    site = context.get("this_site")
    if not site:
        return {}
    if preview := context.get("link_preview"):
        url = settings.SITE_URL + escape_uri_path(context["request"].path)
        return {"site": site, "preview": preview, "url": url}
    line = site.welcome or _("Table games, a turn at a time")
    return {"site": site, "preview": LinkPreview(site.name, line)}
