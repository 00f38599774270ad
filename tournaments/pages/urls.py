from django.urls import path

from tournaments.pages import calendar, deals, downloads, entering, event, listing, seasons, series
from tournaments.pages.in_person import room

app_name = "tournaments"

urlpatterns = [
    path("", listing.index, name="list"),
    path("calendar/", calendar.change, name="calendar"),
    path("calendar/<slug:key>.ics", calendar.feed, name="feed"),
    path("seasons/", seasons.index, name="seasons"),
    path("seasons/<season_id>/", seasons.detail, name="season"),
    path("seasons/<season_id>/standings.csv", seasons.download, name="season_csv"),
    path("seasons/<season_id>/players/<name>/", seasons.player, name="season_player"),
    path("series/<recurrence_id>/", series.detail, name="series"),
    path("<tournament_id>/", event.overview, name="detail"),
    path("<tournament_id>/entrants/", event.entrants, name="entrants"),
    path("<tournament_id>/rounds/", event.rounds, name="rounds"),
    path("<tournament_id>/rounds/<int:stage>/<int:number>/", event.rounds, name="round"),
    path("<tournament_id>/tables/<int:table_id>/", event.table, name="table"),
    path("<tournament_id>/deals/<match_id>/", deals.deal_page, name="deal"),
    path("<tournament_id>/bracket/", event.bracket, name="bracket"),
    path("<tournament_id>/standings/", event.standings, name="standings"),
    path("<tournament_id>/standings/<int:entry_id>/", event.entrant, name="entrant"),
    path("<tournament_id>/log/", event.log, name="log"),
    path("<tournament_id>/projector/", room.projector, name="projector"),
    path("<tournament_id>/my-table/", room.my_table, name="my_table"),
    path("<tournament_id>/enter/", entering.enter, name="enter"),
    path("<tournament_id>/every-edition/", series.every_edition, name="every_edition"),
    path("<tournament_id>/check-in/", entering.check_in, name="check_in"),
    path("<tournament_id>/withdraw/", entering.withdraw, name="withdraw"),
    path("<tournament_id>/<slug:subject>.<slug:kind>", downloads.download, name="download"),
]
