from django.apps import AppConfig


class SlowplayConfig(AppConfig):
    name = "slowplay"

    def ready(self) -> None:
        from foundation.jobs import hints
        from slowplay.server.celery_app import make_app

        hints.publish_with(make_app)
