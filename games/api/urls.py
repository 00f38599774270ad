from django.urls import path

from games.api import catalogue, matches, orders, records, turns

urlpatterns = [
    path("games/", catalogue.GamesView.as_view(), name="api-games"),
    path("turns/", turns.TurnsView.as_view(), name="api-turns"),
    path("moves/", turns.MovesView.as_view(), name="api-moves"),
    path("records/", records.RecordsView.as_view(), name="api-records"),
    path("matches/", matches.MatchesView.as_view(), name="api-matches"),
    path("matches/<str:id>/", matches.MatchView.as_view(), name="api-match"),
    path("matches/<str:id>/moves/", turns.MoveView.as_view(), name="api-move"),
    path("matches/<str:id>/orders/", orders.OrdersView.as_view(), name="api-orders"),
    path("matches/<str:id>/events/", matches.EventsView.as_view(), name="api-events"),
    path("matches/<str:id>/record/", matches.RecordView.as_view(), name="api-record"),
    path("matches/<str:id>/accept/", matches.AcceptView.as_view(), name="api-accept"),
    path("matches/<str:id>/decline/", matches.DeclineView.as_view(), name="api-decline"),
    path("matches/<str:id>/resign/", matches.ResignView.as_view(), name="api-resign"),
]
