"""Seeded studies in which the truth about the references is known."""

import random

from annotation.projects.models import Judgement, Segment
from tests.support import studies

WORDS = [f"{word}{ending}" for word in studies.WORDS for ending in ("", "s", "ing", "ed", "ly")]


def _damaged(words, share, generator):
    return " ".join(generator.choice(WORDS) if generator.random() < share else word for word in words)


def planted_references(
    references, *, documents=20, systems=4, seed=1, covers=None, gaps=0.0, rater=False, noise=0.1
):
    """`references` has the share of each one's words that are wrong, and `covers` how many documents it has.

    People score a system's text by its share of right words. The order of `references` is that of the import.
    """
    generator = random.Random(seed)
    system_names = [f"Sys{letter}" for letter in "ABCDEFGH"[:systems]]
    rows = [["document", "source", *references, *system_names]]
    scores = []
    for document in range(documents):
        for _ in range(generator.randint(1, 4)):
            words = generator.choices(WORDS, k=14)
            texts = {name: _damaged(words, references[name], generator) for name in sorted(references)}
            row = [f"doc{document}", f"Satz {len(rows)}."]
            row += [
                texts[name] if document < (covers or {}).get(name, documents) else "" for name in references
            ]
            for place, system in enumerate(system_names):
                share = 0.08 * place + 0.5 * generator.random()
                row.append(_damaged(words, share, generator))
                if generator.random() >= gaps:
                    scores.append((len(rows) - 1, system, round(generator.gauss(-share, noise), 2)))
            rows.append(row)
    project = studies.make_project(rows, f"Study {generator.random()} {' '.join(references)}"[:60])
    project.translations.filter(name__in=system_names).update(kind="machine")
    add_scores(project, scores, studies.add_translator(project) if rater else None)
    return project


def add_scores(project, scores, rater=None, name="People", **about_the_set):
    """Each score is (segment from 0 in reading order, translation, value)."""
    judgement_set = project.judgement_sets.create(name=name, **about_the_set)
    stored = Segment.objects.filter(document__project=project).order_by("document__position", "position")
    ids = list(stored.values_list("pk", flat=True))
    translations = {translation.name: translation for translation in project.translations.all()}
    Judgement.objects.bulk_create(
        Judgement(
            judgement_set=judgement_set,
            translation=translations[system],
            segment_id=ids[segment],
            rater=rater,
            score=value,
        )
        for segment, system, value in scores
    )
