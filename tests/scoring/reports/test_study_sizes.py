import random
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from scoring.design.sample_size import documents_needed
from scoring.reports.judgements import JudgedScores, JudgementKind
from scoring.reports.ranking.pilots import as_pilot
from scoring.reports.ranking.results import rank
from tests.support import studies
from tests.support.pools import many_translations
from tests.support.studies import account_client, add_translator, text_of, url


def study(documents, difference, generator):
    """Four segments a document, whose scores err together."""
    units = np.repeat(np.arange(documents), 4)
    frames = []
    for name, quality in (("A", difference), ("B", 0)):
        scores = quality + generator.normal(0, 1, documents)[units] + generator.normal(0, 1, len(units))
        columns = {"within": np.arange(len(units)), "unit": units, "score": scores}
        frames.append(pd.DataFrame({"translation": name, "domain": "", "rater": "", **columns}))
    return rank(JudgedScores(JudgementKind("score", "Score"), pd.concat(frames)))


def test_a_study_of_the_size_that_is_named_finds_the_difference_about_as_often_as_promised():
    generator = np.random.default_rng(1)
    needed = documents_needed(as_pilot(study(300, 0, generator)), 1, level=0.05, power=0.8)
    found = [study(needed, 1, generator).standings.between("A", "B").verdict == "better" for _ in range(150)]
    assert 0.72 <= np.mean(found) <= 0.88


@pytest.mark.django_db
def test_the_page_and_the_api_give_judgements_hours_and_pay_but_no_rates_to_a_researcher():
    project = many_translations(3, [2] * 8)
    coordinator = account_client(project)
    rater = add_translator(project, rate=Decimal(30))
    studies.analyse(project, "ranking")
    assert "It takes a pilot" in text_of(coordinator.get(url("study-size", project)))
    studies.assign(project, protocol="da")
    generator = random.Random(1)
    for work in rater.assignments.all():
        studies.rate(work, lambda *_: generator.randint(30, 90))
    studies.analyse(project, "ranking")

    def sizes(client, **question):
        answer = client.post(url("api-study-size", project), question, content_type="application/json")
        return answer.json()["sizes"]

    pair, all_pairs = sizes(coordinator, difference=5)
    assert pair["judgements"] == pair["documents"] * 2 * 2
    assert pair["minutes"] == pytest.approx(pair["judgements"] * 5 * 3.7 / 60)
    assert pair["pay"] == pytest.approx(pair["minutes"] / 2, abs=0.01)
    assert all_pairs["documents"] > pair["documents"] > 3 * sizes(coordinator, difference=10)[0]["documents"]
    assert sizes(account_client(project, "researcher"), difference=5)[0]["pay"] is None
    question = {"judgement": "Campaign 1", "difference": 5, "translations": 3, "power": 80}
    page = text_of(coordinator.get(url("study-size", project), question))
    assert f">{all_pairs['judgements']:,}<" in page
    assert "With so few documents it is rough" in page
