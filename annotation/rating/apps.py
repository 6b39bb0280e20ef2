from django.apps import AppConfig


class RatingConfig(AppConfig):
    name = "annotation.rating"

    def ready(self) -> None:
        from annotation.projects import signals
        from annotation.projects.models import Translation
        from annotation.rating import receivers
        from annotation.rating.campaigns.pool.claims import accept_late_work
        from annotation.rating.signals import late_work_submitting

        signals.rubric_changing.connect(receivers.keep_rubric_in_use)
        signals.authors_added.connect(receivers.keep_authors_from_own_work)
        signals.document_retired.connect(receivers.end_work_on_retired)
        signals.member_anonymised.connect(receivers.forget_participant)
        signals.text_removing.connect(receivers.keep_exercise_whole, sender=Translation)
        late_work_submitting.connect(accept_late_work)
