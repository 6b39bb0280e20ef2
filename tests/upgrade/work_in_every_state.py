"""Runs inside release 0.1.0, and so calls that release's functions. Prints a link to unfinished work."""

import json

from annotation.projects import members
from annotation.rating import steering
from tests.formats.make import populate
from tests.support import studies

ACTOR = "Sample Owner"

# The sample, with a round's text in each stage, an attention check and begun work.
populate()

project = studies.make_project(studies.sample_rows(documents=4))
steady, leaver, successor, left_out, revoked = (studies.add_translator(project, rate=10) for _ in range(5))
studies.assign(project, [steady, leaver, left_out, revoked])

submitted, reopened, begun, _untouched = steady.assignments.order_by("position")
studies.rate(submitted, lambda name, position, number: position + 0.25)
studies.rate(reopened)
steering.reopen(reopened, ACTOR)
studies.enter(begun, {"edit/2/1": "", "comment/2": "- NA", "minutes": 7.5})

studies.enter(leaver.assignments.first(), {"score/1/1/style": 0, "active": 45})
steering.reassign(leaver.assignments.all(), successor, ACTOR)

studies.rate(left_out.assignments.first())
members.set_left_out(left_out, True, "A sample reason.", ACTOR)

studies.rate(revoked.assignments.first())
revoked_link = members.issue_link(revoked)
members.revoke_links(revoked)

print(json.dumps({"link": members.issue_link(successor), "revoked_link": revoked_link}))
