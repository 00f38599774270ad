"""The routes of notices, and of the installable site."""

from django.urls import include, path

from notifications.pages import installing, views

notices = [
    path("", views.choose, name="choices"),
    path("push/on/", views.start_push, name="start-push"),
    path("push/off/", views.stop_push, name="stop-push"),
    path("seen/", views.seen, name="seen"),
    path("unsubscribe/<str:token>/", views.unsubscribe, name="unsubscribe"),
]

urlpatterns = [
    path("notices/", include((notices, "notifications"))),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
    path("offline/", installing.offline, name="offline"),
]
