from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate, pre_migrate


class OrtolanConfig(AppConfig):
    name = "ortolan"

    def ready(self) -> None:
        from ortolan import celery  # noqa: F401  (becomes the app that tasks are sent through)
        from ortolan.backups import id_counters
        from ortolan.backups.automatic import before_migrating

        # Sent once for each app that has models.
        projects = apps.get_app_config("projects")
        pre_migrate.connect(before_migrating, sender=projects)
        pre_migrate.connect(id_counters.remember, sender=projects)
        post_migrate.connect(id_counters.put_back, sender=projects)
