from celery import Celery
from celery.signals import setup_logging

# No fix-ups: Celery's Django one puts the current folder first on sys.path, where a user's scoring.py
# would shadow ours. `ortolan worker` and `ortolan serve` have set Django up before they start a worker.
app = Celery("ortolan", fixups=[], include=["annotation.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
# With any receiver here Celery leaves logging alone, and so its lines too have their secrets hidden.
setup_logging.connect(lambda **_: None, weak=False)
