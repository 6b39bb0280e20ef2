"""Previewing, handing out and following a campaign of 5,000 documents and 100 raters."""

import gc
from functools import partial
from typing import Any

from benchmarks.support.measuring import page_milliseconds, report, seconds
from benchmarks.support.sites import installation, owner_client, use_in_this_process
from benchmarks.support.texts import real_texts

DOCUMENTS = 5000
SEGMENTS = 8
RATERS = 100


def time_page(name: str, page: str, *arguments: object, **target: float) -> None:
    from django.urls import reverse

    address = reverse(page, args=["study", *arguments])
    client = owner_client()
    client.get(address)
    # As the server does once it has loaded.
    gc.freeze()
    report(name, page_milliseconds(client, address, 5), "ms", **target)


def time_previews(project: Any) -> Any:
    """Returns the campaign, whose design is then three raters per passage."""
    from annotation.rating.campaigns.design import Design
    from annotation.rating.campaigns.saved_designs import save_campaign
    from annotation.rating.models import Campaign

    translations = frozenset(project.translations.values_list("pk", flat=True))
    campaign = Campaign(project=project, name="Main")
    designs = {
        "every rater gets everything": Design(translations),
        "3 raters, passages of 60 words": Design(translations, raters_per_passage=3, passage_words=60),
        "3 raters per document": Design(translations, raters_per_passage=3),
    }
    for name, design in designs.items():
        save_campaign(campaign, design)
        time_page(f"Preview page, {name}", "campaign-preview", campaign.pk, at_most=2000)
    return campaign


def main() -> None:
    with installation() as site:
        use_in_this_process(site)
        from annotation.projects import lifecycle
        from annotation.projects.members import inviting, leaving_out

        table = real_texts(site.folder / "texts.csv", DOCUMENTS, SEGMENTS)
        site.run("import", "study", table, "--source-lang", "en", "--target-lang", "cs")
        project = lifecycle.project_called("study")
        invited = inviting.invite(project, [inviting.Person(f"Sample {number}") for number in range(RATERS)])
        campaign = time_previews(project)
        time_page("Design page", "campaign-design", campaign.pk)
        assign = partial(site.run, "assign", "study", "--campaign", campaign.name)
        report("assign --dry-run, with start-up", seconds(partial(assign, "--dry-run")), "s")
        report("assign, 15,000 assignments", seconds(assign), "s")
        time_page("Progress", "assignments", at_most=300)
        for member, _ in invited[:5]:
            leaving_out.set_left_out(member, True, "Sample reason", "Sample")
        time_page("Progress, five raters left out", "assignments", at_most=300)
        time_page("Coverage page", "campaign", campaign.pk)
        time_page("Preview page, filling their places", "campaign-preview", campaign.pk, at_most=2000)
        report(
            "export coverage, with start-up", seconds(partial(site.run, "export", "study", "coverage")), "s"
        )


if __name__ == "__main__":
    main()
