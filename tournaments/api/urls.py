"""The tournament routes, under `/api/v1/`."""

from django.urls import path

from tournaments.api import acts, entries, events, reports, results, rulings, seasons, series

urlpatterns = [
    path("matches/<str:id>/ruling/", rulings.RulingView.as_view(), name="api-ruling"),
    path("matches/<str:id>/report/", reports.ReportView.as_view(), name="api-report"),
    path("matches/<str:id>/dispute/", reports.DisputeView.as_view(), name="api-dispute"),
    path("matches/<str:id>/uphold/", reports.UpholdView.as_view(), name="api-uphold"),
    path("casual-games/", reports.CasualGamesView.as_view(), name="api-casual-games"),
    path("tournaments/", events.TournamentsView.as_view(), name="api-tournaments"),
    path("tournaments/preview/", events.PreviewView.as_view(), name="api-tournament-preview"),
    path("tournaments/<str:id>/", events.TournamentView.as_view(), name="api-tournament"),
    path("tournaments/<str:id>/open/", events.OpenView.as_view(), name="api-tournament-open"),
    path("tournaments/<str:id>/start/", events.StartView.as_view(), name="api-tournament-start"),
    path("tournaments/<str:id>/clone/", events.CloneView.as_view(), name="api-tournament-clone"),
    path("tournaments/<str:id>/entries/", entries.EntriesView.as_view(), name="api-tournament-entries"),
    path("tournaments/<str:id>/entries/<str:name>/", entries.EntryView.as_view(), name="api-tournament-entry"),
    path("tournaments/<str:id>/check-in/", entries.CheckInView.as_view(), name="api-tournament-check-in"),
    path("tournaments/<str:id>/roster/", entries.RosterView.as_view(), name="api-tournament-roster"),
    path("tournaments/<str:id>/rounds/", results.RoundsView.as_view(), name="api-tournament-rounds"),
    path("tournaments/<str:id>/standings/", results.StandingsView.as_view(), name="api-tournament-standings"),
    path(
        "tournaments/<str:id>/standings.csv", results.StandingsFileView.as_view(), name="api-tournament-standings-csv"
    ),
    path("tournaments/<str:id>/results/", results.ResultsView.as_view(), name="api-tournament-results"),
    path("tournaments/<str:id>/results.csv", results.ResultsFileView.as_view(), name="api-tournament-results-csv"),
    path("tournaments/<str:id>/log/", results.LogView.as_view(), name="api-tournament-log"),
    path("tournaments/<str:id>/holdups/", results.HoldupsView.as_view(), name="api-tournament-holdups"),
    *acts.urlpatterns,
    path("recurrences/<str:id>/", series.SeriesView.as_view(), name="api-series"),
    path("recurrences/<str:id>/editions/", series.EditionsView.as_view(), name="api-series-editions"),
    path("recurrences/<str:id>/regular/", series.RegularView.as_view(), name="api-series-regular"),
    path("seasons/", seasons.SeasonsView.as_view(), name="api-seasons"),
    path("seasons/<str:id>/", seasons.SeasonView.as_view(), name="api-season"),
    path("seasons/<str:id>/end/", seasons.EndView.as_view(), name="api-season-end"),
    path("seasons/<str:id>/standings/", seasons.StandingsView.as_view(), name="api-season-standings"),
    path("seasons/<str:id>/standings.csv", seasons.StandingsFileView.as_view(), name="api-season-standings-csv"),
]
