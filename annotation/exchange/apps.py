from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "annotation.exchange"

    def ready(self) -> None:
        from annotation.exchange import consensus_tables, guards, rating_tables, tables, text_tables
        from annotation.jobs.running import HANDLERS
        from annotation.projects.signals import member_anonymised

        HANDLERS["imports"] = "annotation.exchange.uploads.work_off"
        member_anonymised.connect(guards.forget_names)
        tables.register(
            text_tables.SEGMENTS,
            text_tables.TEXTS,
            rating_tables.SEGMENT_RATINGS,
            rating_tables.DOCUMENT_RATINGS,
            rating_tables.PAY,
            *consensus_tables.CONSENSUS_TABLES,
            text_tables.JUDGEMENTS,
            text_tables.OUTSIDE_METRIC_SCORES,
            text_tables.METRIC_PAIRS,
            text_tables.OUTSIDE_POST_EDITS,
        )
