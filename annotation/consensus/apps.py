from django.apps import AppConfig


class ConsensusConfig(AppConfig):
    name = "annotation.consensus"

    def ready(self) -> None:
        from annotation.consensus import digests, receivers
        from annotation.jobs import lanes, running, sweeping
        from annotation.projects import signals

        signals.member_removing.connect(receivers.keep_panel_in_history)
        signals.member_anonymised.connect(receivers.forget_name)
        signals.sign_in_changed.connect(receivers.log_sign_in_change)
        running.HANDLERS[digests.JOB] = "annotation.consensus.digests.send_due"
        lanes.BY_KIND[digests.JOB] = lanes.QUICK
        sweeping.EVERY_MINUTE.append(digests.queue_due)
