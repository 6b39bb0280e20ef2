from django.apps import AppConfig


class RatingConfig(AppConfig):
    name = "annotation.rating"

    def ready(self) -> None:
        from annotation.projects import signals
        from annotation.projects.models import Translation
        from annotation.rating import guards

        signals.rubric_changing.connect(guards.keep_rubric_in_use)
        signals.authors_adding.connect(guards.keep_authors_from_own_work)
        signals.text_removing.connect(guards.keep_exercise_whole, sender=Translation)
