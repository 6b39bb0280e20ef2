from annotation.consensus.models import RoundText, Stage
from ortolan.sample.project import ensure_sample
from tests.support.studies import account_client, text_of, url


def test_the_sample_says_that_it_is_simulated_and_can_be_tried(db):
    project = ensure_sample()
    assert ensure_sample() == project
    assert sorted(RoundText.objects.values_list("stage", flat=True)) == sorted(Stage.values)
    joined = project.translations.get(name="Sample ORT").texts.get(is_joined=True)
    assert (joined.segment.document.name, joined.segment.position) == ("Bees in the city", 4)
    client = account_client(project)
    assert "are simulated" in text_of(client.get(url("overview", project)))
    for button, landing in (
        ({"grid": ""}, "Submit"),
        ({"spans": ""}, "mark its errors"),
        ({"round": ""}, "Propose a text"),
    ):
        assert landing in text_of(client.post(client.post(url("try-grid", project), button).url, follow=True))
