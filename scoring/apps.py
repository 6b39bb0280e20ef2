from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        from annotation.exchange.archives.contents import PARTS, ArchivePart
        from annotation.exchange.tables.registry import register
        from annotation.jobs import chunks, lanes, sweeping
        from annotation.jobs.running import HANDLERS
        from annotation.projects.signals import data_changed, member_anonymised
        from scoring import models
        from scoring.rendering import tables
        from scoring.reports import freshness, requesting

        HANDLERS.update(dict.fromkeys(models.MAIN_KINDS, "scoring.jobs.main_report"))
        for kind in (models.REQUESTS_JOB, *models.EXPERIMENTS):
            HANDLERS[kind] = "scoring.jobs.requested_reports"
        HANDLERS[models.ReportKind.JUDGE] = "scoring.jobs.main_report"
        HANDLERS[models.JUDGING_JOB] = "scoring.reports.judge.judging.run_judge"
        HANDLERS[models.FIGURES_JOB] = "scoring.jobs.draw_ahead"
        HANDLERS[models.POOLS_JOB] = "scoring.jobs.follow_pools"
        chunks.HANDLERS[models.STATISTICS_CHUNK] = "scoring.reports.stored_scores.score_chunk"
        lanes.BY_KIND.update(dict.fromkeys([*models.QUICK_KINDS, models.POOLS_JOB], lanes.QUICK))
        lanes.BY_KIND[models.JUDGING_JOB] = lanes.SERVICES
        sweeping.EVERY_MINUTE.append(freshness.catch_up_when_quiet)
        data_changed.connect(freshness.note_change)
        member_anonymised.connect(requesting.forget_results)
        register(*tables.RESULT_TABLES)
        # Unlike other results, the judge's answers cannot be computed again for nothing.
        PARTS.append(ArchivePart("judges", models.Judge, "project"))
        PARTS.append(ArchivePart("judge-translations", models.Judge.translations.through, "judge__project"))
        PARTS.append(ArchivePart("judge-replies", models.JudgeReply, "project"))
