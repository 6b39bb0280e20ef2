from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "annotation.exchange"

    def ready(self) -> None:
        from annotation.exchange import guards
        from annotation.exchange.tables import (
            consensus,
            corrections,
            coverage,
            judgements,
            participants,
            ratings,
            registry,
            texts,
        )
        from annotation.jobs import lanes
        from annotation.jobs.running import HANDLERS
        from annotation.projects.signals import member_anonymised

        lanes.BY_KIND["imports"] = lanes.IMPORTS
        HANDLERS["imports"] = "annotation.exchange.importing.uploads.work_off"
        member_anonymised.connect(guards.forget_names)
        registry.register(
            texts.SEGMENTS,
            texts.TEXTS,
            ratings.SEGMENT_RATINGS,
            ratings.DOCUMENT_RATINGS,
            coverage.COVERAGE,
            ratings.PAY,
            participants.PARTICIPANTS,
            *consensus.CONSENSUS_TABLES,
            judgements.JUDGEMENTS,
            judgements.ERROR_SPANS,
            judgements.JUDGEMENT_REMARKS,
            texts.DOCUMENTS,
            corrections.CORRECTIONS,
            corrections.OUTDATED_RATINGS,
            texts.OUTSIDE_METRIC_SCORES,
            texts.METRIC_PAIRS,
            texts.OUTSIDE_POST_EDITS,
        )
