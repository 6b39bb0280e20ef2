"""What each column of each table means."""

from collections.abc import Iterator, Mapping, Sequence

from annotation.exchange.tables import Row
from annotation.projects.models import Project
from scoring.parameters import ERROR_CLASSES

MEANINGS = {
    "action": "What happened.",
    "active_minutes": "Measured time on the document, without idle or hidden time.",
    "actor": "The pseudonym of who acted, or coordinator. Empty for what followed from the rules.",
    "addicter": "Addicter's class of each token, between spaces.",
    "addicter_lacks": "The words of the reference that are missing, by Addicter.",
    "against": "The references, joined by +, or post-edit for the rater's own.",
    "aggregate": "Which summary of a rater's segment scores: min, mean, median or max.",
    "agreement": "Pearson r with the mean of the other raters.",
    "agreement_n": "Texts shared with other raters.",
    "assignment": "The work's place in the rater's queue. Rows that share it were rated side by side.",
    "author": "The pseudonym of the draft's author, if they are on the panel.",
    "best": "The translation with the highest mean overall score.",
    "bleu": "BLEU, from 0 to 100.",
    "by": "What the rows are grouped or ranked by.",
    "candidates": "How many mixes were tried.",
    "category": "A category of the rubric.",
    "checks": "Attention checks submitted.",
    "checks_passed": "Attention checks scored within the expected range.",
    "chosen_on_halves": "The mixes chosen on each half of the data.",
    "chrf": "chrF, from 0 to 100.",
    "chrf++": "chrF++, from 0 to 100.",
    "class": "An error class, after the name of its analyser.",
    "cluster": "From 1. Each cluster is significantly better than the next.",
    "column": "Where the rater saw the translation, from 1 at the left.",
    "combine": "How several references are combined: native, mean or best. One is single.",
    "comment": "The rater's comment on the segment.",
    "comments": "The raters' comments on the segment, one per line.",
    "count": "How many.",
    "creators": "How many creators the panel has, or had when the text was published.",
    "difference": "The first minus the second.",
    "document": "The document's name.",
    "documents": "Documents submitted.",
    "draft": "The draft's label in the round.",
    "editor": "Who made the post-edit.",
    "expertise": "professional, student or layman.",
    "feature": "An error class, with its part of speech if there are any, or a further measure.",
    "first": "The first of the two that are compared.",
    "first_segment": "Where the rated passage begins.",
    "first_value": "The statistic for the first.",
    "flags": "The figures that are marked.",
    "gain": "held_out minus held_out_single.",
    "gap": "Mean score of the best translation minus that of the worst.",
    "group": "The expertise or the rater.",
    "held_out": "The statistic of the chosen mix on the half that it was not chosen on, "
    "averaged over both halves.",
    "held_out_single": "The same for the best single reference.",
    "high": "Upper end of the 95% interval.",
    "highest": "The highest score.",
    "highest_reference": "The reference that gives the highest score.",
    "hjerson": "Hjerson's class of each token, between spaces.",
    "hjerson_lacks": "The words of the reference that are missing, by Hjerson.",
    "hypothesis": "The text to be scored.",
    "influence": "The weight times the feature's usual difference between two texts.",
    "judgement": "The human side: a category of the rubric, or a set of imported judgements.",
    "last_segment": "Where the rated passage ends.",
    "left_out": "1 if a coordinator has left the rater out of the analysis.",
    "level": "segment, document or corpus.",
    "low": "Lower end of the 95% interval.",
    "lowest": "The lowest score.",
    "lowest_reference": "The reference that gives the lowest score.",
    "mean": "The mean of the values present.",
    "measure": "edited (a share), or the chrf or ter of the original against its post-edit.",
    "metric": "bleu, chrf, chrf++ or ter. In correlations TER is negated, so that higher is better.",
    "minutes": "Time on the document, as the rater stated it.",
    "minutes_per_segment": "Stated or else measured minutes, divided by the segments rated.",
    "n": "How many observations: scores, texts, units rated twice, or pairs of raters.",
    "name": "What is counted.",
    "note": "Why a value is missing, a caveat, or what an actor wrote.",
    "optimal": "Once published: optimal or not optimal.",
    "origins": "The drafts that have these words, joined by +, or new.",
    "other": "The other category.",
    "p": "Two-sided p-value of a paired permutation test.",
    "p_holm": "The p-value corrected by Holm's method for the comparisons shown with it.",
    "part": "The part's place in the segment, from 1.",
    "position_bias": "Points that the first column gets over the last, "
    "beyond what others gave the same texts.",
    "position_bias_p": "Its p-value in a t-test over documents.",
    "post_edit": "The text as the rater left it: the text itself if untouched.",
    "practice": "Practice texts with an expected range.",
    "practice_met": "Those scored within it.",
    "proposal": "The proposal's number.",
    "quote": "The words that a thread is about.",
    "rank": "From 1 for the best.",
    "ranking": "The ranking that the judgement is part of. Its score is then minus the rank.",
    "rate": "Errors in 100 words: the reference's words for missing ones, "
    "and the translation's for the rest.",
    "rater": "The rater's pseudonym.",
    "raters": "A number of raters.",
    "reference": "The translation scored against.",
    "reference_text": "The text to score it against.",
    "reference_words": "Tokens in the closest reference.",
    "references": "The references' names, joined by +.",
    "resampled": "What the bootstrap draws.",
    "resamples": "How many bootstrap samples.",
    "round": "The round's name.",
    "score": "The score.",
    "scored": "The translations that were scored, joined by +.",
    "scores": "raw, or standardised per rater.",
    "sd": "Standard deviation of the raters' overall scores.",
    "second": "The second of the two that are compared.",
    "second_metric": "The metric on the second side.",
    "second_value": "The statistic for the second.",
    "seconds_per_text": "Median time for one translation of one segment.",
    "seed": "The seed of the random draws.",
    "segment": "Position in the document, from 1.",
    "segments": "Segments rated.",
    "sets": "How many sets of references the value is the mean of.",
    "share": "From 0 to 1.",
    "signature": "The metric's settings, as sacreBLEU writes them.",
    "signed_off": "How many creators have signed this version.",
    "source": "The source text.",
    "state": "drafting, discussion, editing, converged or published.",
    "statistic": "Which statistic; the manual's methods page defines each.",
    "status": "submitted, started, withdrawn or left-out.",
    "straight_lining": "Share of segments with one and the same score everywhere.",
    "subject": "The pseudonym of whom it concerns.",
    "ter": "TER in percent; lower is better.",
    "text": "The translated text.",
    "thread": "The thread's number.",
    "time": "When, in UTC.",
    "tokens": "The text's words and marks, between spaces.",
    "translation": "The translation's name.",
    "turn": "The document's place in the rater's own order of work, from 1.",
    "value": "The figure itself.",
    "version": "The version of the working text; 0 until every segment is agreed.",
    "weight": "Its coefficient.",
    "where_chosen": "The statistic of the best mix on the data that it was chosen on, which is inflated.",
    "with_post_edits": "1 if raters' post-edits are among the references.",
    "words": "Tokens in the text.",
    "worst": "The translation with the lowest mean overall score.",
}
MEANINGS |= {
    f"{analyser}_{key}": f"Words of the class “{label}”, by {analyser.title()}."
    for analyser in ("addicter", "hjerson")
    for key, label in ERROR_CLASSES.items()
}


def codebook(project: Project, tables: Mapping[str, tuple[str, Sequence[object]]]) -> Iterator[Row]:
    """`tables` has each one's description and columns."""
    rubric = project.rubric
    scale = f"From {rubric.lowest} (worst) to {rubric.highest} (best); empty if missing."
    categories = {each.key: f"{each.meaning} {scale}".strip() for each in rubric.categories}
    yield ["table", "column", "meaning"]
    for name, (description, columns) in tables.items():
        yield [name, None, description]
        for place, column in enumerate(map(str, columns)):
            if name == "segments" and place > 2:
                yield [name, column, "That translation's text; empty if it lacks the segment."]
            else:
                yield [
                    name,
                    column,
                    categories[column]
                    if name.endswith("-ratings") and column in categories
                    else MEANINGS[column],
                ]
