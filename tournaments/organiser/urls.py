"""The organiser's routes, under `/organise/`."""

from django.urls import path

from tournaments.organiser import (
    acting,
    entrants,
    guests,
    index,
    matches,
    overview,
    planning,
    printing,
    roster,
    ruling,
    seasons,
)

app_name = "organiser"
urlpatterns = [
    path("", index.index, name="index"),
    path("new/", planning.create, name="create"),
    path("matches/<match_id>/", ruling.rule, name="ruling"),
    path("guests/", guests.index, name="guests"),
    path("guests/<int:guest_id>/", guests.detail, name="guest"),
    path("seasons/new/", seasons.create, name="new_season"),
    path("seasons/<season_id>/", seasons.manage, name="season"),
    path("seasons/<season_id>/settings/", seasons.edit, name="season_settings"),
    path("seasons/<season_id>/end/", seasons.end, name="end_season"),
    path("<tournament_id>/", overview.event, name="event"),
    path("<tournament_id>/settings/", planning.edit, name="settings"),
    path("<tournament_id>/entrants/", entrants.entrants, name="entrants"),
    path("<tournament_id>/roster/", roster.import_roster, name="roster"),
    path("<tournament_id>/draft/", acting.draft, name="draft"),
    path("<tournament_id>/matches/", matches.matches, name="matches"),
    path("<tournament_id>/seating/", printing.seating, name="seating"),
    path("<tournament_id>/slips/", printing.slips, name="slips"),
    path("<tournament_id>/log/", overview.history, name="log"),
    path("<tournament_id>/<slug:name>/", acting.act, name="act"),
]
