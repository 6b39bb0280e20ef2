"""`ortolan score -m judge`: a language model's scores of plain files."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from annotation.common.errors import Refused
from annotation.common.languages import clean_language
from annotation.common.phrasing import counted
from annotation.projects.rubric import DEFAULT_RUBRIC
from ortolan.file_commands.printing import tell
from ortolan.file_commands.reading import read_text
from scoring.judge.answer_file import AnswerFile
from scoring.judge.answers import assess, missing_in_words
from scoring.judge.asking import Asking, unanswered
from scoring.judge.prompts import JudgeTask
from scoring.judge.service import Service, named_service
from scoring.judge.setups import JudgeSetup, Texts, judge_setup


def _setup(service: Service, options: Namespace) -> JudgeSetup:
    prompt = read_text(options.judge_prompt) if options.judge_prompt else ""
    source, target = (
        clean_language(tag) if tag else "" for tag in (options.source_lang, options.target_lang)
    )
    return judge_setup(service, JudgeTask(options.judge_task), prompt, DEFAULT_RUBRIC, (source, target))


def judge_scores(wanted: Sequence[Texts], options: Namespace) -> tuple[list[float | None], str]:
    """A score for each, with None for an unusable answer, and the signature. A dry run ends the command."""
    service = named_service()
    setup = _setup(service, options)
    answers = AnswerFile(Path(options.judge_answers or user_cache_path("ortolan") / "judge-answers.jsonl"))
    requests = unanswered(setup, wanted, answers.replies)
    tokens = sum(setup.usual_tokens(request.texts) for request in requests)
    tell(f"{counted(len(requests), 'text')} to send to {service.host}, in about {tokens:,} tokens.")
    if len(requests) < len(wanted):
        tell(f"Answered before, or the same as another: {counted(len(wanted) - len(requests), 'text')}.")
    if options.dry_run:
        raise SystemExit
    if requests:
        answers.open_for_writing()
        token_cap = min(service.token_cap, options.judge_cap or service.token_cap)
        asking = Asking(service, setup, token_cap, answers.store)
        asking.ask_all(requests)
        if asking.trouble:
            raise Refused(f"{asking.trouble} Any answers are kept in {answers.path} for the next run.")
        tell(f"It took {asking.tokens:,} tokens. The answers are in {answers.path}.")
    assessments = [assess(setup, answers.replies[setup.key(texts)], texts.translation) for texts in wanted]
    missing = missing_in_words(Counter(assessment.outcome for assessment in assessments))
    if missing:
        tell(f"Of {counted(len(wanted), 'text')}, these have no score: {missing}.")
    signature = setup.signature(has_reference=bool(options.references))
    return [assessment.score for assessment in assessments], signature
