from django.apps import AppConfig


class OrtolanConfig(AppConfig):
    name = "ortolan"

    def ready(self) -> None:
        from ortolan import celery  # noqa: F401  (becomes the app that tasks are sent through)
