from django.urls import include, path

from games.pages import match_talk, players, rulebooks, tables

rules = [
    path("", rulebooks.index, name="index"),
    path("fair-play/", rulebooks.fair_play, name="fair_play"),
    path("<slug:game>/", rulebooks.rulebook, name="game"),
]

urlpatterns = [
    path("play/", tables.play, name="play"),
    path("play/open/", tables.open_tables, name="open_tables"),
    path("play/watch/", tables.watch, name="watch"),
    path("play/<slug:game>/", tables.friendly, name="friendly"),
    path("play/<slug:game>/estimate/", tables.estimate, name="estimate"),
    path("play/<slug:game>/practice/", tables.practice, name="practice"),
    path("matches/<match_id>/talk/", match_talk.talk_form, name="talk"),
    path("players/", players.find_players, name="find_players"),
    path("turns/", tables.turns, name="turns"),
    path("turns/finished/", tables.finished, name="finished"),
    path("rules/", include((rules, "rules"))),
]
