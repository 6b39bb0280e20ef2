from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        from annotation.exchange.tables.registry import register
        from annotation.jobs import chunks
        from annotation.jobs.running import HANDLERS
        from annotation.projects.signals import data_changed, member_anonymised
        from scoring import models
        from scoring.rendering import tables
        from scoring.reports import requesting

        HANDLERS.update(dict.fromkeys(requesting.MAIN_KINDS, "scoring.jobs.main_report"))
        for kind in (models.REQUESTS_JOB, *models.EXPERIMENTS):
            HANDLERS[kind] = "scoring.jobs.requested_reports"
        HANDLERS[models.FIGURES_JOB] = "scoring.jobs.draw_ahead"
        chunks.HANDLERS[models.STATISTICS_CHUNK] = "scoring.reports.stored_scores.score_chunk"
        data_changed.connect(requesting.note_change)
        member_anonymised.connect(requesting.forget_results)
        register(*tables.RESULT_TABLES)
