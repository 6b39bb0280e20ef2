from typing import Any

from django.apps import AppConfig


def queue_analysis(project: Any, **_: Any) -> None:
    from annotation.jobs.queue import enqueue
    from scoring.models import ANALYSIS

    enqueue(project, ANALYSIS)


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        from annotation.exchange.tables import register
        from annotation.jobs.running import HANDLERS
        from annotation.projects.signals import data_changed
        from scoring.models import ANALYSIS
        from scoring.tables import RESULT_TABLES

        HANDLERS[ANALYSIS] = "scoring.analysis.job.analyse"
        data_changed.connect(queue_analysis)
        register(*RESULT_TABLES)
