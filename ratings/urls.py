"""The routes of leaderboards and profiles."""

from django.urls import include, path

from ratings.pages import insights, leaderboard, profile, uploads

pages = [
    path("", leaderboard.index, name="index"),
    path("uploads/", uploads.index, name="uploads"),
    path("uploads/<int:upload_id>/", uploads.upload, name="upload"),
    path("<str:game>/", leaderboard.leaderboard, name="leaderboard"),
    path("<str:game>/luck/", insights.insights, name="insights"),
]

urlpatterns = [
    path("ratings/", include((pages, "ratings"))),
    path("players/<str:name>/", profile.profile, name="profile"),
]
