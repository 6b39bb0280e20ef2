from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        from annotation.exchange.tables import register
        from annotation.jobs.running import HANDLERS
        from annotation.projects.signals import data_changed, member_anonymised
        from scoring import models, reports, tables

        HANDLERS.update(dict.fromkeys(reports.MAIN_KINDS, "scoring.analysis.jobs.main_report"))
        for kind in (models.REQUESTS_JOB, *models.EXPERIMENTS):
            HANDLERS[kind] = "scoring.analysis.jobs.requested_reports"
        HANDLERS[models.FIGURES_JOB] = "scoring.analysis.jobs.draw_ahead"
        data_changed.connect(reports.note_change)
        member_anonymised.connect(reports.forget_results)
        register(*tables.RESULT_TABLES)
