from celery import Celery

# No fix-ups: Celery's Django one puts the current folder first on sys.path, where a user's scoring.py
# would shadow ours. `ortolan worker` and `ortolan serve` have set Django up before they start a worker.
app = Celery("ortolan", fixups=[], include=["annotation.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
