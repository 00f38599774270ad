from django.urls import path

from conduct.pages import banning, blocking, case_list, complaining

app_name = "conduct"
urlpatterns = [
    path("players/<name>/block/", blocking.block, name="block"),
    path("players/<name>/complaint/", complaining.about_player, name="report-player"),
    path("matches/<match_id>/complaint/", complaining.about_match, name="report-match"),
    path("players/<name>/ban/", banning.ban, name="ban"),
    path("cases/", case_list.index, name="cases"),
    path("cases/<int:case_id>/", case_list.case_page, name="case"),
]
