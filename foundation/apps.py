from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules


class FoundationConfig(AppConfig):
    name = "foundation"

    def ready(self) -> None:
        from foundation.db import planner

        connection_created.connect(planner.install)
        autodiscover_modules("tasks", "receivers", "personal_data", "panels")
