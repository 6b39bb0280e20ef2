import pytest
from django.urls import reverse

from annotation.common import languages
from annotation.common.errors import Refused
from annotation.projects.forms import ProjectForm
from annotation.projects.lifecycle import ProjectDetails, change_project
from annotation.projects.models import Project, Save
from annotation.projects.rubric import DEFAULT_RUBRIC, Rubric
from annotation.rating.models import SegmentRating
from tests.support import studies
from tests.support.studies import account_client, text_of, url


def settings_of(project, **changed):
    return {**ProjectForm.showing(project).initial, **changed}


@pytest.mark.parametrize(
    ("typed", "tag", "direction"),
    [
        ("Czech", "cs", "ltr"),
        ("pt_br", "pt-BR", "ltr"),
        (" HE ", "he", "rtl"),
        ("ara", "ar", "rtl"),
        ("az-Arab", "az-Arab", "rtl"),
    ],
)
def test_languages(typed, tag, direction):
    assert (languages.clean_language(typed), languages.direction(tag)) == (tag, direction)


@pytest.mark.parametrize("pair", ["en-zh", "en-de", "EN-DE", "de_en", "cs-uk", "en-fr", "en-zhcn"])
def test_a_pair_of_languages_is_no_language(pair):
    with pytest.raises(Refused, match=r"is no (known )?language"):
        languages.clean_language(pair)


@pytest.mark.parametrize("tag", ["pt-br", "fr-ca", "de-ch", "es-ar", "es-419", "ru-ru", "en-DE"])
def test_a_region_may_share_its_code_with_a_language(tag):
    assert languages.clean_language(tag).lower() == tag.lower()


@pytest.mark.parametrize(
    ("lines", "cause"), [("", "1 to 12"), ("Style\nstyle", "twice"), ("Rater", "already have a column")]
)
def test_bad_rubrics(lines, cause):
    with pytest.raises(Refused, match=cause):
        Rubric.from_lines(lines)


@pytest.mark.parametrize("score", [-0.01, 6.01, 5.123, True, "5", float("nan")])
def test_bad_scores(score):
    with pytest.raises(Refused):
        DEFAULT_RUBRIC.clean_score(score)


def test_creating_a_project_with_its_own_rubric(project):
    client = account_client(project)
    typed = settings_of(
        project, name="Příliš", categories="Fluency: reads well\nAdequacy", lowest=1, highest=100
    )
    assert "no known language" in text_of(
        client.post(reverse("new-project"), {**typed, "target_language": "Cz3ch"})
    )
    assert client.post(reverse("new-project"), typed, follow=True).status_code == 200
    rubric = Project.objects.get(slug="příliš").rubric
    assert (rubric.keys, rubric.highest, rubric.overall.key) == (["fluency", "adequacy"], 100, "adequacy")


def test_the_scale_is_fixed_once_work_is_out_but_its_wording_is_not(project):
    studies.first_work(project)
    client = account_client(project)
    assert "are fixed" in text_of(client.post(url("settings", project), settings_of(project, highest=10)))
    reworded = project.rubric.to_lines().replace("naturally", "well")
    client.post(url("settings", project), settings_of(project, categories=reworded))
    assert "reads well" in Project.objects.get().rubric.to_lines()


def test_deleting_says_what_would_go_and_needs_the_name(project):
    studies.rate(studies.first_work(project))
    client = account_client(project)
    assert "2 assignments with 9 rated texts" in text_of(
        client.post(url("delete-project", project), {"name": "study"})
    )
    assert SegmentRating.objects.count() == 9
    client.post(url("delete-project", project), {"name": "Study"})
    assert (Project.objects.count(), SegmentRating.objects.count(), Save.objects.count()) == (0, 0, 0)


def test_texts_that_are_handed_out_stay(project):
    studies.assign(project, [studies.add_translator(project)], ["Alpha", "Beta"])
    client = account_client(project)
    for translation in project.translations.all():
        client.post(url("remove-translation", project, translation.pk))
    client.post(url("remove-document", project, project.documents.first().pk))
    assert ([each.name for each in project.translations.all()], project.documents.count()) == (
        ["Alpha", "Beta"],
        2,
    )


def test_a_change_keeps_the_settings_that_it_does_not_name(db):
    rubric = Rubric.from_lines("Fluency", 1, 5)
    project = studies.make_project([], currency="EUR", guidelines="Be kind.", rubric=rubric)
    change_project(project, ProjectDetails("Renamed", "de", "en"))
    typed = settings_of(project)
    del typed["currency"], typed["guidelines"]
    account_client(project).post(url("settings", project), typed | {"name": "Again"})
    stored = Project.objects.get()
    assert (stored.name, stored.currency, stored.guidelines, stored.rubric) == (
        "Again",
        "EUR",
        "Be kind.",
        rubric,
    )
