from django.urls import path

from matchmaking import pages

app_name = "queue"

urlpatterns = [
    path("", pages.waiting, name="waiting"),
    path("news/", pages.news, name="news"),
    path("<slug:game>/", pages.join, name="join"),
    path("<slug:game>/leave/", pages.leave, name="leave"),
    path("<slug:game>/house-bots/", pages.take_house_bots, name="house_bots"),
]
