from django.apps import AppConfig


class ConsensusConfig(AppConfig):
    name = "annotation.consensus"

    def ready(self) -> None:
        from annotation.consensus import digests, guards
        from annotation.jobs import running, sweeping
        from annotation.projects import signals

        signals.member_removing.connect(guards.keep_panel_in_history)
        signals.member_anonymised.connect(guards.forget_name)
        signals.way_in_changed.connect(guards.record_way_in)
        running.HANDLERS[digests.JOB] = "annotation.consensus.digests.send_due"
        sweeping.EVERY_MINUTE.append(digests.queue_due)
