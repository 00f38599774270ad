from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class FoundationConfig(AppConfig):
    name = "foundation"
    verbose_name = _("This site")

    def ready(self) -> None:
        from foundation.db import planner

        connection_created.connect(planner.install)
        autodiscover_modules("tasks", "receivers", "personal_data", "panels")
