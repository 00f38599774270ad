"""What makes the site installable: its manifest, its service worker, and the page shown with no connection."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from foundation import this_site


@require_safe
@cache_control(max_age=86_400)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [{"src": static(f"site/icon-{n}.png"), "sizes": f"{n}x{n}", "type": "image/png"} for n in (192, 512)]
    description = {
        "id": "/",
        "name": this_site.name(),
        "description": _("Table games, a turn at a time"),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f6f2ea",
        "theme_color": "#fffdf9",
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a worker controls only what lies below it."""
    return HttpResponse(render_to_string("notifications/service-worker.js"), content_type="text/javascript")


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    """Rendered without the request: the browser keeps it, so it must name nobody."""
    return HttpResponse(render_to_string("notifications/offline.html", {"site_name": this_site.name()}))
