"""Sentence-level BLEU and chrF against one reference, from sacreBLEU."""

from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

NEEDS_MECAB = {"ja": "Japanese", "ko": "Korean"}


class Unavailable(Exception):
    """The metric cannot be computed in this installation. The message says what it lacks."""


class SentenceMetric:
    """Scores each distinct pair of texts once."""

    def __init__(self, name: str, target_language: str) -> None:
        self.metric = _bleu(target_language.partition("-")[0]) if name == "bleu" else CHRF()
        self.metric.num_refs = 1
        self.signature = self.metric.get_signature().format()
        self.scores: dict[tuple[str, str], float] = {}

    def score(self, hypothesis: str, reference: str) -> float:
        if (hypothesis, reference) not in self.scores:
            self.scores[hypothesis, reference] = self.metric.sentence_score(hypothesis, [reference]).score
        return self.scores[hypothesis, reference]


def _bleu(language: str) -> Metric:
    try:
        return BLEU(effective_order=True, trg_lang="zh" if language in ("cmn", "yue") else language)
    except RuntimeError:
        if language not in NEEDS_MECAB:
            raise
        raise Unavailable(
            f"BLEU for {NEEDS_MECAB[language]} needs MeCab. "
            f'Install Ortolan with its extra: pip install ".[{language}]"'
        ) from None
