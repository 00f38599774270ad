"""The routes of sign-up, sign-in and settings."""

from django.urls import include, path

from accounts.pages import banned, settings, signup

own = [
    path("settings/", settings.overview, name="settings"),
    path("vacation/", settings.vacation, name="vacation"),
    path("export/", settings.export, name="export"),
    path("close/", settings.close, name="close"),
    path("first-admin/<str:key>/", signup.first_admin, name="first_admin"),
]

urlpatterns = [
    path("accounts/", include((own, "accounts"))),
    path("accounts/inactive/", banned.banned),  # in place of allauth's page
    path("accounts/", include("allauth.urls")),
    path("i18n/setlang/", settings.set_language, name="set_language"),
]
