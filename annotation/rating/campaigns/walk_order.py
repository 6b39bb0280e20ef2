"""The order in which a pool or a budget goes through a campaign's passages."""

import math
import random

from annotation.rating.campaigns.coverage import Coverage, PassageCoverage
from scoring.design.walk import walk


def in_walk_order(coverage: Coverage) -> list[PassageCoverage]:
    """Those that are begun stay first, however the documents change, so that few are left half done."""
    project = coverage.survey.project
    domains = dict(project.documents.values_list("pk", "domain"))
    passages = [passage for passage in coverage.passages if passage.places]
    whole = list(dict.fromkeys((passage.document, passage.within) for passage in passages))
    whole.sort(key=lambda passage: domains[passage[0]])
    places = {}
    for place, (document, within) in enumerate(walk(whole, random.Random(project.pk))):
        given = coverage.survey.given.get(document, ())
        begun = [work.pk for work in given if work.passage.start in within and coverage.is_its_work(work)]
        places[document, within] = min(begun, default=math.inf), place
    return sorted(passages, key=lambda passage: places[passage.document, passage.within])
