"""What the words in a header suggest. The column's cells and the table's shape have the last word."""

import re
import unicodedata
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError

from annotation.common.languages import base_language, language_names
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.known_measures import names_metric, names_penalty
from annotation.exchange.formats.stated_languages import language_in


def _any_of(*patterns: str) -> re.Pattern[str]:
    r"""A space in a pattern may be missing in the header, as in `segId`. A `\s` may not."""
    return re.compile("|".join(patterns).replace(" ", " ?"))


_ID = "( (id|name|no|nr|num|number|idx|index))?"
_TEXT = "( (text|segment|seg|sentence|sent|string))?"
_LANGUAGE = r"(\s(?!id$|no$|nr$)\w\w(\s\w\w)?)?"
_MEAN = "((avg|average|mean|raw|z|final|total) )?"

# It may be the rater's own text, or a reference beside a system's output.
MAY_BE_OUTPUT = _any_of(
    f"(text|target|tgt|trg|translation|translated|übersetzung|ziel|překlad){_TEXT}{_LANGUAGE}",
    "traducción|traduction|traduzione|tradução|vertaling|tłumaczenie|перевод|переклад",
    "(texto|texte) (de )?(destino|cible)|訳文|翻訳|译文|譯文|번역문?",
)
# Google's files negate their penalties, and other tools turn them into a quality from 0 to 100.
MQM = _any_of(f"{_MEAN}mqm {_MEAN}(scores?)?")
PLAIN_SCORE = _any_of("(human )?score", "raw( (scr|score))?")
STANDARDISED_SCORE = _any_of("z( (scr|score|mean))?")
LANGUAGE = _any_of("(lang(uage)?|locale)( (id|code))?")
# Nothing is read from these, but two rows that differ in one may not be about the same thing.
CIRCUMSTANCE = _any_of("(test|data) set|data|status|year")
HINTS_AT_SCORE = re.compile(
    r".*\b(human|quality|scores?|ratings?|grade|judge?ment|da|label|adequacy|fluency|accuracy|mqm"
    r"|(rater|annotator|judge) ?\d+)\b.*"
)
SCORE_WORD = re.compile(r"(?i)(?<![^\W_])(scores?|ratings?)(?![^\W_])")
# Over flags: the rows that are true are no real judgements, or may not be.
CONTROL_FLAG = _any_of(
    "(is )?(attention( check)?|control|bad ref(erence)?|trap|honeypot|tutorial|practice|filler)( item)?"
)
HINTS_AT_CONTROL = re.compile(r".*\b(attention|control|qc|bad|spam|rejected|excluded?|invalid|damaged)\b.*")
SEGMENT_ID = _any_of("seg(ment)? id")
POSITION_IN_DOCUMENT = _any_of("doc seg id")
WEAK_DOCUMENT = _any_of(f"(title|story|talk|chapter|text id|passage){_ID}")
# These name people or our own translations as readily as machines.
NOT_ONLY_MACHINES = _any_of(f"(translator|translation|vendor|agency){_ID}")
RANKED_SYSTEM = _any_of(r"system (?P<number>\d+)( id)?", "better", "worse")
REFERENCE = _any_of(
    r"(human )?(ref|reference|referenz|gold)s?( (text|translation))?( \d+|\s\w\w?|[a-d])?",
    r"human( (translation|[a-z]|\d+))?(\s\d+)?",
    "ht",
)
POST_EDIT = _any_of("pe", "mtpe", "post edit(ed|ion)?( (mt|text))?")

# In our own tables of judgements: what was judged, where it has been corrected since or was a run.
SEEN_ROLES = {
    "seen source": ColumnRole.SEEN_SOURCE,
    "seen text": ColumnRole.SEEN_TEXT,
    "last segment": ColumnRole.LAST_SEGMENT,
}

# The first that fits counts.
ROLES = {
    ColumnRole.IGNORE: _any_of(
        r"#|id|no|nr|n|idx|index|uid|uuid|key|row( (id|no|number))?|unnamed \d+|(hit|task|batch) id",
        r"system \d+ number|(\w+ )?(time|timestamp|date|duration|seconds)|created( at)?",
        "annotators|url",
        CIRCUMSTANCE.pattern,
    ),
    ColumnRole.LANGUAGE_PAIR: _any_of("lp|lang(uage)? pair|langs|direction"),
    ColumnRole.SOURCE_LANGUAGE: _any_of("(src|source) (lang(uage)?|locale)( (id|code))?"),
    ColumnRole.TARGET_LANGUAGE: _any_of("((tgt|trg|target) )?(lang(uage)?|locale)( (id|code))?"),
    ColumnRole.DOCUMENT: _any_of(f"(doc|document|dokument|file|article|datei){_ID}", "doc(ument)? title"),
    ColumnRole.SEGMENT: _any_of(
        f"((global|doc) )?(seg|segment|line|sentence|sent|item){_ID}", "sid|(src|source) (index|id)"
    ),
    ColumnRole.SOURCE: _any_of(
        f"(src|source|original|originál|zdroj|quelle|quell|ausgangs){_TEXT}{_LANGUAGE}",
        r"\w\w\ssource",
        "(texto|texte|testo) (de |di )?(origen|origem|origine|original|originale|fuente|source)",
        "origen|brontekst|oryginał|оригинал|исходный текст|оригінал|原文|원문",
    ),
    ColumnRole.DOMAIN: _any_of("domain|genre"),
    ColumnRole.SYSTEM: _any_of(
        f"(mt )?(sys|system|model|engine|systém){_ID}", NOT_ONLY_MACHINES.pattern, RANKED_SYSTEM.pattern
    ),
    ColumnRole.OUTPUT: _any_of(
        f"(hyp|hypo|hypothesis|mt|candidate|prediction|pred|machine translation){_TEXT}{_LANGUAGE}",
        f"((mt|sys|system|model) )?output{_TEXT}|(mt|system|model) translation",
        f"(model )?(response|generated|generation|completion){_TEXT}",
    ),
    ColumnRole.PENALTY: _any_of(
        f"{_MEAN}((mqm|error) )?penalt(y|ies)( (score|points))?",
        "((n|num|number of|total) )?errors|error (count|score|points|weight|rate)|hter|edit distance",
    ),
    ColumnRole.RANK: _any_of(r"(system \d+ )?rank"),
    ColumnRole.SCORE: _any_of(
        f"{_MEAN}((human|da|esa|sqm|quality|overall) )?(score|scr|rating)",
        "da|esa|sqm|quality|grade|mean|bewertung|punkte|hodnocení|skóre",
        PLAIN_SCORE.pattern,
        STANDARDISED_SCORE.pattern,
        MQM.pattern,
    ),
    ColumnRole.RATER: _any_of(
        f"(rater|annotator|judge|evaluator|assessor|reviewer|worker|user|participant|checker){_ID}",
        "login|rated by",
        "(bewerter|prüfer|gutachter)(in)?|hodnotitel|anotátor|évaluateur|annotateur|evaluador|anotador",
        "(checked|reviewed|judged|annotated|evaluated|assessed|scored|graded) by",
    ),
    ColumnRole.SEVERITY: _any_of("(error )?severity"),
    ColumnRole.CATEGORY: _any_of("(error )?category|error (type|class)"),
    ColumnRole.ITEM_TYPE: _any_of("item type"),
    ColumnRole.JUDGEMENT: _any_of("judge?ment|criterion"),
    ColumnRole.METRIC: _any_of("metric( name)?"),
    ColumnRole.RANKING: _any_of("ranking( id)?"),
}
NOTE = re.compile(r"\b(notes?|comments?|commentaires?|remarks?|komm?ent\w*|poznámk\w*|revize)\b")
# These head notes only as the whole header: “DeepL with context” is a translation.
REMARK = _any_of(
    "[ck]ontext[eo]?|description|instructions?|explanation|reason(ing)?|rationale|feedback",
    "(an|be)merkung(en)?|hinweise?|notiz(en)?|beschreibung|comentarios?|comentários?|commenti|notas?",
    "observaciones|remarques?|opmerking(en)?|uwagi|примечани[ея]|комментари[ий]",
    "備考|コメント|备注|備註|비고",
)
# A language's name may have one of these beside it: `text_de`, `German source`.
BESIDE_A_LANGUAGE = {"text", "sentence", "segment", "source", "src", "target", "tgt", "translation"}
# Codes of languages that a header uses for something else.
NO_LANGUAGES = {"id", "no", "nr", "mt", "ht", "pe", "ok"}


@lru_cache(4096)
def header_words(header: str) -> str:
    """In lower case, without punctuation or a remark in brackets."""
    plain = re.sub(r"(?<=.)[(\[].*[)\]]", "", unicodedata.normalize("NFKC", header))
    return " ".join(re.findall(r"[^\W_]+|#", plain.casefold()))


def is_called(header: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(header_words(header)))


def without_score_word(header: str) -> str:
    """Whose scores a header such as `DeepL score` or `score_anna` says they are."""
    return SCORE_WORD.sub("", header).strip(" _-.:()") or header


def hints_at_score(header: str) -> bool:
    return is_called(header, HINTS_AT_SCORE) or names_metric(header) or names_penalty(header)


def role_by_header(header: str) -> ColumnRole | None:
    role = next((role for role, pattern in ROLES.items() if is_called(header, pattern)), None)
    if role == ColumnRole.SCORE and names_penalty(header):
        return ColumnRole.PENALTY
    if role is None and (NOTE.search(header.casefold().replace("_", " ")) or is_called(header, REMARK)):
        return ColumnRole.NOTE
    if role is None and is_called(without_score_word(header), ROLES[ColumnRole.PENALTY]):
        return ColumnRole.PENALTY
    return role


def is_header_word(text: str) -> bool:
    """Whether the whole cell is a name that columns are known by."""
    patterns = (*ROLES.values(), MAY_BE_OUTPUT, REFERENCE, POST_EDIT, NOTE)
    is_sentence = text.rstrip().endswith(("!", "?", "。"))
    return len(text) <= 80 and not is_sentence and any(is_called(text, pattern) for pattern in patterns)


def kind_by_name(name: str) -> str | None:
    """The kind that a translation's own name states."""
    if is_called(name, REFERENCE):
        return "human"
    if is_called(name, POST_EDIT):
        return "post-edited"
    names_a_machine = role_by_header(name) in (ColumnRole.OUTPUT, ColumnRole.SYSTEM)
    return "machine" if names_a_machine and not is_called(name, NOT_ONLY_MACHINES) else None


@cache
def _local_names(languages: tuple[str, ...]) -> dict[str, str]:
    """What the project's languages are called in those languages, such as “deutsch”."""
    bases = [base_language(language) for language in languages if language]
    names: dict[str, str] = {}
    for spoken in bases:
        try:
            known = Locale.parse(spoken).languages
        except UnknownLocaleError:
            continue
        names |= {known[base].casefold(): base for base in bases if base in known}
    return names


def language_by_header(header: str, languages: tuple[str, ...]) -> str:
    """The language that a header names, or empty. `languages` are the project's."""
    words = [word for word in header_words(header).split() if word not in BESIDE_A_LANGUAGE]
    if not words or len(words) > 3:
        return ""
    name = " ".join(words)
    if name in _local_names(languages):
        return _local_names(languages)[name]
    is_tag = len(words[0]) <= 3 and all(len(word) in (2, 4) for word in words[1:])
    language = language_in("-".join(words) if is_tag else name)
    base = base_language(language)
    if base in map(base_language, languages):
        return language
    # Almost any three letters are the code of some language.
    is_plain = len(words[0]) != 3 and words[0] not in NO_LANGUAGES
    return language if is_plain and base in language_names() else ""
