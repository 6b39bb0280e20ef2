from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


class OrtolanConfig(AppConfig):
    name = "ortolan"

    def ready(self) -> None:
        from ortolan import celery  # noqa: F401  (becomes the app that tasks are sent through)
        from ortolan.backups.automatic import before_migrating

        # Sent once for each app that has models.
        pre_migrate.connect(before_migrating, sender=apps.get_app_config("projects"))
