from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from games.pages import records
from games.pages.casual import log_game
from games.pages.match import match_page
from games.pages.replay import replay_page
from slowplay import demo, home_page
from slowplay.operations import health, metrics
from slowplay.schema import document, reference
from tournaments.pages.in_person import claiming, sheet

api: list[URLPattern | URLResolver] = [
    path("schema/", document.SchemaView.as_view(), name="api-schema"),
    path("", include("accounts.api")),
    path("", include("games.api.urls")),
    path("", include("matchmaking.api")),
    path("", include("ratings.api")),
    path("", include("tournaments.api.urls")),
]

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("metrics", metrics.metrics, name="metrics"),
    path("api/v1/", include(api)),
    path("matches/<match_id>/", match_page, name="match"),
    path("matches/<match_id>/replay/", replay_page, name="replay"),
    path("players/<name>/records.jsonl", records.of_player, name="player-records"),
    path("matches/<match_id>/report/", sheet.sheet_page, name="report"),
    path("play/<slug:game>/log/", log_game, name="casual"),
    path("claim/<slug:code>/", claiming.claim, name="claim"),
    path("bots/api/", reference.routes_page, name="api-reference"),
    path("bots/api/<game>/", reference.game_page, name="api-game"),
    path("bots/", include("games.pages.bots_urls")),
    path("demo/<key>/", demo.sign_in, name="demo"),
    path("queue/", include("matchmaking.urls")),
    path("daily/", include("tournaments.pages.daily_urls")),
    path("tournaments/", include("tournaments.pages.urls")),
    path("organise/", include("tournaments.organiser.urls")),
    path("admin/", admin.site.urls),
    path("", home_page.home, name="home"),
    path("", include("games.pages.urls")),
    path("", include("conduct.urls")),
    path("", include("accounts.urls")),
    path("", include("notifications.urls")),
    path("", include("ratings.urls")),
]

handler429 = "accounts.pages.signup.too_many_attempts"
handler500 = "slowplay.errors.page_error"
