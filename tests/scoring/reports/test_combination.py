import json

import pytest

from annotation.common.errors import Refused
from annotation.projects.models import Judgement, Segment
from ortolan.file_commands import score
from scoring.metrics.scorers import Scorer
from scoring.models import ReportKind
from scoring.reports import requesting
from scoring.reports.preferences import change_preferences
from tests.support.reference_studies import planted_references
from tests.support.studies import account_client, analyse, table, text_of, url


class SharedWords(Scorer):
    name = "shared"
    label = "Shared words"

    def score(self, sources, hypotheses, references):
        pairs = zip(hypotheses, references, strict=True)
        return [len(set(hypothesis.split()) & set(reference.split())) for hypothesis, reference in pairs]


def write_texts(project, folder):
    segments = Segment.objects.filter(document__project=project).order_by("document__position", "position")
    for translation in project.translations.all():
        texts = dict(translation.texts.values_list("segment", "text"))
        lines = [texts.get(segment.pk, "") + "\n" for segment in segments]
        (folder / f"{translation.name}.txt").write_text("".join(lines))


def test_it_is_learned_saved_and_scores_a_new_system_alike_in_the_project_and_on_files(
    db, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("ORTOLAN_METRICS", f"{__name__}:SharedWords")
    project = planted_references({"Junk": 0.9, "Fair": 0.4, "Fine": 0.05}, covers={"Fair": 12}, gaps=0.1)
    Judgement.objects.filter(translation__name="SysD").delete()
    change_preferences(project, metrics=["shared"])
    analyse(project, "metrics")
    verdicts = {
        (row["second_metric"], row["second"]): row["verdict"]
        for row in table(project, "reference-pairs")
        if row["metric"] == "combination"
    }
    assert verdicts["bleu", "Junk"] == "better"
    influences = {row["feature"]: row["influence"] for row in table(project, "combination-weights")}
    assert influences["bleu against Fine"] > abs(influences["bleu against Junk"])
    assert "shared against Fine" in influences
    new = table(project, "combination-systems")[-1]
    assert (new["translation"], new["trained_on"]) == ("SysD", False)

    client = account_client(project)
    assert "On documents that it was not trained on" in text_of(client.get(url("more-metrics", project)))
    report = requesting.find(project, ReportKind.METRICS)
    (tmp_path / "saved.json").write_bytes(
        client.get(url("report-data", project, report.pk, "combination-1")).content
    )
    write_texts(project, tmp_path)
    monkeypatch.chdir(tmp_path)

    def scored(*references, saved="saved.json"):
        score.main(
            [
                "-m",
                "combination",
                "--combination",
                saved,
                "-i",
                "SysD.txt",
                "--format",
                "jsonl",
                "-r",
                *references,
            ]
        )
        return json.loads(capsys.readouterr().out)["score"]

    assert scored("Junk.txt", "Fine.txt", "Fair.txt") == pytest.approx(new["value"], abs=1e-9)
    with pytest.raises(Refused, match="each of its references: Fair, Fine and Junk"):
        scored("Fine.txt")
    with pytest.raises(Refused, match="in this order"):
        scored("Fine.txt", "Fair.txt", "SysA.txt")
    (tmp_path / "other.json").write_text('{"weights": 1}')
    with pytest.raises(Refused, match="not a combination"):
        scored("Fine.txt", saved="other.json")
    monkeypatch.delenv("ORTOLAN_METRICS")
    with pytest.raises(Refused, match="uses shared"):
        scored("Junk.txt", "Fine.txt", "Fair.txt")


def test_too_few_documents_give_none_and_say_so(db):
    project = planted_references({"Fine": 0.05}, documents=4)
    analyse(project, "metrics")
    assert "needs 6 judged documents" in text_of(account_client(project).get(url("more-metrics", project)))
    assert not table(project, "combination-weights")
