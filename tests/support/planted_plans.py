"""Seeded studies for the planner, in which each reference's noise is known."""

import numpy as np

from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.plan_search import Offer, PlanSearch
from scoring.stats.resampling import Clusters

SYSTEMS = 5


def planted_search(seed, references, documents=20):
    """`references` has each one's price, and the noise that it adds to a text's true quality."""
    generator = np.random.default_rng(seed)
    segment_documents = np.repeat(np.arange(documents), generator.integers(2, 9, documents))
    segment = np.repeat(np.arange(len(segment_documents)), SYSTEMS)
    system = np.tile(np.arange(SYSTEMS), len(segment_documents))
    is_judged = generator.random(len(segment)) > 0.15
    segment = segment[is_judged]
    document = segment_documents[segment]

    def noise(size):
        """Some of it is shared by a document's texts."""
        return size * (generator.normal(size=len(segment)) + 0.4 * generator.normal(size=documents)[document])

    quality = noise(1)
    judged = JudgedTexts(segment, system[is_judged], quality + noise(0.7), Clusters.by(document))
    offers = [Offer(name, {name: price}, quality + noise(size)) for name, (price, size) in references.items()]
    return PlanSearch(judged, "kendall_b", offers)
