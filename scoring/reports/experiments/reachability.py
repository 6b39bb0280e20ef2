"""How close an uploaded phrase table could come to each of a project's references."""

import html
import io
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import regex

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.jobs.running import JobRun
from scoring.oracle import MOST_WORDS, OPERATIONS, UPPER_BOUND
from scoring.oracle.hypotheses import Words, words_of
from scoring.oracle.moses_tables import SEPARATOR, PhraseEntry, composed, read_entries
from scoring.oracle.phrase_table import PhraseTable
from scoring.oracle.search import SearchPath, improve
from scoring.oracle.summary import operation_shares, summarise
from scoring.reports.experiments.lines import Line, read_lines
from scoring.reports.experiments.requests import Reachability
from scoring.reports.figures_in_words import written
from scoring.reports.findings import Findings, dot, is_significant, number, percent
from scoring.stats.multiple_tests import holm
from scoring.stats.resampling import Clusters

FAR_OUT_OF_REACH = 0.25
SHOWN = 8
FEWEST_WORDS_SHOWN = 6
LOWEST_FIT = 0.7

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_TOKEN = regex.compile(rf"[^\W{_UNSPACED}]+|\S")
_MARKS = str.maketrans("‘’‚“”„«»", '\'\'\'"""""')


def plain_words(text: str) -> Words:
    """So finely split that it no longer matters how the table's corpus was tokenised, escaped or cased."""
    return tuple(_TOKEN.findall(composed(html.unescape(text)).translate(_MARKS).lower()))


def _plain(phrase: str) -> str:
    return (
        phrase.lower()
        if phrase.isascii() and phrase.replace(" ", "").isalnum()
        else " ".join(plain_words(phrase))
    )


def _table(run: JobRun, wish: Reachability, sources: Sequence[Words]) -> tuple[str, PhraseTable]:
    uploaded = run.job.project.phrase_tables.filter(pk=wish.table).first()
    if uploaded is None:
        raise Refused("The project has no such phrase table.")
    file = io.BytesIO(uploaded.content)

    def entries() -> Iterator[PhraseEntry]:
        return (PhraseEntry(_plain(each[0]), _plain(each[1]), *each[2:]) for each in read_entries(file))

    run.report(0.02, "Reading the phrase table")
    try:
        table = PhraseTable(
            entries, sources, wish.translations, wish.paraphrases if "rewrite" in wish.operations else None
        )
    except ValueError as error:
        raise Refused(f"{uploaded.name}, {error}") from None
    if not any(map(str.isalpha, table.translations)):
        raise Refused(
            f"No word of the source is in {uploaded.name}. Is it for {run.job.project.language_pair}?"
        )
    return uploaded.name, table


def _store_paths(
    findings: Findings, lines: Sequence[Line], paths: dict[str, list[SearchPath]], names: Sequence[str]
) -> None:
    for at, line in enumerate(lines):
        for name, own in paths.items():
            shared, path = {**line.place, "reference": name, "_part": at}, own[at]
            findings.add(
                "oracle-segments",
                **shared,
                seed_score=path[0].score,
                upper_bound=path[-1].score,
                iterations=len(path) - 1,
                source=line.source,
                reference_text=line.texts[names.index(name)] if name in names else None,
                seed_text=" ".join(words_of(path[0].hypothesis)),
                oracle_text=" ".join(words_of(path[-1].hypothesis)),
            )
            for step, (operation, score, hypothesis) in enumerate(path):
                findings.add(
                    "oracle-steps",
                    **shared,
                    step=step,
                    operation=operation,
                    upper_bound=score,
                    spans=" ".join(f"{each.start}-{each.end - 1}" for each in hypothesis),
                    source_phrases=SEPARATOR.join(each.source for each in hypothesis),
                    target_phrases=SEPARATOR.join(" ".join(each.target) for each in hypothesis),
                )


def _verdict(clusters: Clusters, scores: dict[str, np.ndarray]) -> str:
    order = sorted(scores, key=lambda name: scores[name].mean())
    free, near = order[0], order[-1]
    if free == near:
        return (
            f"The table could reach a mean BLEU+1 of at most {written(scores[free].mean())} against {free}."
        )
    # The two ends are picked from all pairs, so the test is corrected for all of them.
    pairs = [(one, other) for at, one in enumerate(order) for other in order[at + 1 :]]
    p = holm([clusters.measure_mean(scores[one] - scores[other]).p_against_zero() for one, other in pairs])[
        pairs.index((free, near))
    ]
    return (
        f"{free} stays furthest out of reach, with an upper bound of "
        f"{written(scores[free].mean())} in mean BLEU+1 against "
        f"{written(scores[near].mean())} for {near}. "
        + (
            "It is the freest translation, as far as this table can tell."
            if is_significant(p)
            else "The difference is not significant."
        )
    )


def _overview(
    findings: Findings,
    run: JobRun,
    lines: Sequence[Line],
    paths: dict[str, list[SearchPath]],
    references: dict[str, list[list[Words]]],
    names: Sequence[str],
) -> None:
    section = findings.section("reach", "How reachable each reference is", "reachability", "oracle-segments")
    clusters = Clusters.by(np.unique([each.document for each in lines], return_inverse=True)[1])
    colours = {
        name: at for at, name in enumerate(run.job.project.translations.values_list("name", flat=True))
    }
    scores, rows, dots = (
        {name: np.array([path[-1].score for path in own]) for name, own in paths.items()},
        [],
        [],
    )
    for name, own in paths.items():
        figures, mean = summarise(own, references[name]), clusters.mean(scores[name])
        far = float((scores[name] < FAR_OUT_OF_REACH).mean())
        findings.add(
            "reachability",
            mean,
            reference=name,
            upper_bound=mean.value,
            far=far,
            **figures._asdict(),
        )
        dots.append(dot(name, mean, colours.get(name)))
        rows.append([name, number(mean), *(number(each, 1) for each in figures), percent(far)])
    section.sentence = _verdict(clusters, {name: scores[name] for name in names})
    section.figure(
        "dots",
        "The upper bound against each reference, with 95% intervals",
        [{"title": "", "dots": dots}],
        axis="Upper bound, mean BLEU+1",
    )
    header = [
        "Reference",
        "Upper bound, BLEU+1",
        "Seed BLEU",
        "Upper bound, BLEU",
        "Seed TER",
        "Oracle TER",
        "Iterations",
        "Far out of reach",
    ]
    section.display(f"On {counted(len(lines), 'segment')}", header, rows)
    section.note = (
        f"{UPPER_BOUND} Seeds are a plain monotone decoding. Far out of reach is a segment that stays "
        f"under {FAR_OUT_OF_REACH}."
    )


def _operations(findings: Findings, paths: dict[str, list[SearchPath]]) -> None:
    section = findings.section("operations", "What gets there", "oracle-steps")
    shares = operation_shares([path for own in paths.values() for path in own])
    first = max(shares, key=shares.__getitem__)
    section.sentence = (
        f"The commonest operation is {first}, with {shares[first]:.0%} of the steps."
        if shares[first]
        else "No step improves on the seeds."
    )
    rows = ([name, *map(percent, operation_shares(own).values())] for name, own in paths.items())
    section.display("Share of the steps", ["Reference", *map(str.title, OPERATIONS)], rows)


def _furthest(
    findings: Findings, lines: Sequence[Line], paths: dict[str, list[SearchPath]], names: Sequence[str]
) -> None:
    section = findings.section("furthest", "Furthest out of reach", "oracle-segments")
    section.sentence = (
        "These texts are the freest, or have words that the table does not know. A title leads to the steps."
    )
    long = [
        at for at, line in enumerate(lines) if len(plain_words(line.source)) >= FEWEST_WORDS_SHOWN
    ] or range(len(lines))
    for score, at, name in sorted(
        min((paths[name][at][-1].score, at, name) for name in names) for at in long
    )[:SHOWN]:
        texts = [
            {"label": name, "runs": [(lines[at].texts[names.index(name)], False)]},
            {
                "label": "Upper bound",
                "figure": written(score),
                "runs": [(" ".join(words_of(paths[name][at][-1].hypothesis)), False)],
            },
        ]
        section.examples.append(
            {"title": lines[at].title, "source": lines[at].source, "lines": texts, "steps_page": at + 1}
        )


def reachability(run: JobRun, wish: Reachability) -> Findings:
    names = wish.references
    if not set(wish.operations) <= set(OPERATIONS):
        raise Refused(f"The operations are {listed(OPERATIONS)}.")
    # References can be compared only on the segments that all of them have.
    found = read_lines(run.job.project, names, wish.documents)
    fitting = (
        each
        for each in found
        if all(map(plain_words, each.texts)) and len(plain_words(each.source)) <= MOST_WORDS
    )
    if not (lines := list(islice(fitting, wish.segments))):
        raise Refused(f"No segment of up to {MOST_WORDS} words has all of these references.")
    sources = [plain_words(each.source) for each in lines]
    table_name, table = _table(run, wish, sources)
    references = {name: [[plain_words(each.texts[at])] for each in lines] for at, name in enumerate(names)}
    if wish.together and names[1:]:
        references["+".join(names)] = [list(map(plain_words, each.texts)) for each in lines]
    paths: dict[str, list[SearchPath]] = {name: [] for name in references}
    for at, source in enumerate(sources):
        run.report(0.1 + 0.9 * at / len(sources), "Searching")
        seed = table.decode(source)
        for name, own in references.items():
            paths[name].append(improve(table, source, own[at], seed, wish.operations, wish.beam))
    findings = Findings(settings={"lines": len(lines), "table": table_name, "entries": table.size})
    _overview(findings, run, lines, paths, references, names)
    words = [word for source in sources for word in source]
    fit = sum(word in table.translations for word in words) / len(words)
    findings.sections[0].lacks.append(
        f"{table_name} has {counted(table.size, 'entry', 'entries')}, and knows {fit:.0%} of the "
        "source’s words. "
        + "That is so few that the figures say more about the table than about the references. "
        * (fit < LOWEST_FIT)
        + f"Each phrase has at most {wish.translations or 'all its'} translations and "
        f"{wish.paraphrases or 'all its'} paraphrases."
    )
    _operations(findings, paths)
    _furthest(findings, lines, paths, names)
    _store_paths(findings, lines, paths, names)
    return findings
