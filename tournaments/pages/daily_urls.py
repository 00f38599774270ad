from django.urls import path

from tournaments.pages import daily

app_name = "daily"

urlpatterns = [
    path("", daily.index, name="index"),
    path("switch/", daily.switch, name="switch"),
    path("<slug:game>/", daily.game_page, name="game"),
    path("<slug:game>/play/", daily.play, name="play"),
]
