"""A design held against the project as it is: what the previews of a hand-out and of a pool share."""

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.rating.campaigns.coverage import Coverage, Survey
from annotation.rating.campaigns.design import Design
from annotation.rating.campaigns.estimates import pace_of
from annotation.rating.campaigns.saved_designs import check_design
from annotation.rating.models import Campaign


class TriedDesign:
    def __init__(self, campaign: Campaign, design: Design) -> None:
        self.campaign = campaign
        self.design = design
        self.project = campaign.project
        self.survey = Survey(self.project)
        self.documents = self.survey.documents
        check_design(campaign, design, self.documents)
        self.coverage = Coverage(self.survey, design, campaign)
        if not any(passage.places for passage in self.coverage.passages):
            raise Refused(
                "None of these translations is whole in any passage. Choose shorter passages, or allow gaps."
            )
        self.members = self.survey.eligibility.members
        self.pace = pace_of(self.project, self.documents, design.task.protocol)

    def on_translations(self) -> list[str]:
        remarks = []
        passages = self.coverage.passages
        translations = {translation.pk: translation for translation in self.project.translations.all()}
        for key in sorted(self.design.translations):
            name = translations[key].name
            if absent := sum(key not in passage.places for passage in passages):
                lack = "has no text" if self.design.allow_gaps else "lacks segments"
                remarks.append(f"{name} is left out of {counted(absent, 'passage')}, where it {lack}.")
            written = self.survey.eligibility.written
            if authors := [
                self.members[rater].name for rater in self.coverage.raters if key in written[rater]
            ]:
                remarks.append(f"{listed(authors)} wrote {name} and will not see it.")
            known = self.survey.eligibility.known
            if advisers := [
                self.members[rater].name
                for rater in self.coverage.raters
                if key in known[rater] - written[rater]
            ]:
                remarks.append(
                    f"{listed(advisers)} read {name} on its panel and will not see it. "
                    "“Change the round” can let advisers rate it."
                )
        designed = Campaign.translations.through.objects.filter(campaign__project=self.project)
        references = self.project.campaigns.values_list("reference", flat=True)
        in_use = {
            *self.design.translations,
            self.design.task.reference_id,
            *references,
            *designed.values_list("translation", flat=True),
        }
        if unused := [translation for key, translation in translations.items() if key not in in_use]:
            remarks.append(f"No campaign has {listed(unused)}.")
        return remarks

    def on_documents(self) -> list[str]:
        too_short = [document for document, passages in self.coverage.design_passages.items() if not passages]
        names = [self.documents.names[key] for key in too_short if key not in self.documents.exercises]
        return [f"There is no segment {self.design.start:,} in {listed(names)}."] if names else []
