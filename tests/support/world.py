"""A project with one of everything that an address can name, and every kind of visitor."""

import json

from django.test import Client

from annotation.consensus.actions import rounds
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole
from annotation.exchange.formats.choices import Choices
from annotation.exchange.formats.files import File
from annotation.exchange.importing import uploads
from annotation.exchange.models import UploadStep
from annotation.projects.accounts import sign_up
from annotation.projects.members.links import revoke_links
from annotation.projects.models import Kind, Role, Translation
from annotation.rating.campaigns.pool.drawing import draw
from tests.support import open_links, studies
from tests.support.pools import budget, make_pool
from tests.support.studies import account_client, add_translator, link_client
from tests.support.urls import project_addresses

OTHERS_WORK = "a remark by the other rater"
PARTICIPANT_ID = "5f0sampleparticipant"
PARTICIPANTS_ANSWER = "Volapük"


class World:
    def __init__(self, protocol="grid"):
        # Ids that no page holds by chance.
        filler = studies.make_project([], "Elsewhere")
        self.project = project = studies.make_project([], "Secret study")
        for key, name in enumerate(studies.NAMES, 7_654_321):
            Translation.objects.create(pk=key, project=project, name=name, kind=Kind.POST_EDITED)
        studies.import_file(project, studies.sample_rows(documents=3))
        project.is_sample = True
        project.save()
        exercise = studies.add_exercise(
            project.documents.last(),
            "check",
            range(1, 4),
            list(project.translations.all()),
            protocol=protocol,
        )
        self.rater, self.other = add_translator(project), add_translator(project, "Sample colleague")
        studies.assign(project, protocol=protocol)
        omission = {
            "severity": "minor",
            "category": "Other" if protocol == "mqm" else "",
            "note": OTHERS_WORK,
        }
        for assignment in self.other.assignments.all():
            # Each protocol takes those of these fields that it has.
            remarks = {"comment/1": OTHERS_WORK, "edit/1/1": OTHERS_WORK, "spans/1/1": json.dumps([omission])}
            studies.enter(assignment, remarks)
            studies.rate(assignment, lambda *_: 4.37)
        pool = make_pool(project, protocol="esa" if protocol == "da" else "da", budget=budget(100))
        studies.rate(draw(self.other, pool))
        studies.analyse(project, "pools", "ratings")
        project.reports.update(settings=project.reports.get().settings | {"files": {"quality-1": {}}})
        studies.analyse(project, "ranking")
        panel = dict.fromkeys([self.rater, self.other], PanelRole.CREATOR)
        plan = rounds.RoundPlan("Joint text", list(project.documents.all()), panel)
        self.round = rounds.open_round(project, plan, Actor(coordinator="Sample"))
        upload = uploads.receive(project, [(1, File.of("more.csv", studies.as_csv(studies.sample_rows())))])
        uploads.ask(upload, UploadStep.PREVIEW, Choices())
        self.arguments = {
            "round_id": self.round.pk,
            "text_id": self.round.texts.first().pk,
            "key": self.rater.assignments.first().key,
            "assignment_id": self.other.assignments.first().pk,
            "member_id": self.other.pk,
            "document_id": project.documents.first().pk,
            "segment_id": project.documents.first().segments.first().pk,
            "translation_id": project.translations.first().pk,
            "upload_id": upload.pk,
            "export": "tmx",
            "set_id": project.judgement_sets.create(name="Outside").pk,
            "campaign_id": project.campaigns.first().pk,
            "handout_id": project.campaigns.first().handouts.get().pk,
            "exercise_id": exercise.pk,
            "report_id": project.reports.get(kind="ratings").pk,
            "table_id": project.phrase_tables.create(name="table", size=0, content=b"").pk,
            "part": "quality-1",
            "image": "svg",
            "table": "quality",
            "extension": "csv",
        }
        self.open_link, token = open_links.make_link(pool, "Crowd", questions="Native language?")
        open_links.join(token, PROLIFIC_PID=PARTICIPANT_ID, answer_1=PARTICIPANTS_ANSWER)
        self.arguments["link_id"] = self.open_link.pk
        self.exceptions = {
            name: {"report_id": project.reports.create(kind=kind, key=kind).pk}
            for name, kind in (("tuning-files", "inputs"), ("oracle-steps", "oracle"))
        }
        self.exceptions["api-tuning-files"] = self.exceptions["tuning-files"]
        self.exceptions |= {name: {"campaign_id": pool.pk} for name in ("pool", "api-pool", "draw")}
        revoked, owner = add_translator(project), Client()
        user = sign_up.create_account(
            name="Sample Owner", username="owner", password=studies.PASSWORD, is_owner=True
        )
        owner.force_login(user, sign_up.BACKEND)
        self.filler = filler
        self.clients = {
            "stranger": Client(),
            "revoked": link_client(revoked),
            "outside rater": link_client(add_translator(filler)),
            "outside coordinator": account_client(filler, *Role.values),
            "rater": link_client(self.rater),
            "researcher": account_client(project, Role.RESEARCHER),
            "coordinator": account_client(project),
            "owner": owner,
        }
        revoke_links(revoked)

    def address(self, name, project=None, **changed):
        known = self.arguments | self.exceptions.get(name, {}) | changed
        return project_addresses(project or self.project, known)[name]
