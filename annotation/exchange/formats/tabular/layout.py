"""Working out how a table is laid out: its header, what each column is, and where documents start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.common.errors import BadInput, Refused
from annotation.common.languages import base_language, language_name
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import comparable, name_key
from annotation.exchange.formats.choices import Choices, ColumnRole, DocumentMarking

Rows = Sequence[Sequence[str]]

HEADER_SEARCH_ROWS = 20
SAMPLE_CELLS = 200


HEADER_WORDS = {
    ColumnRole.DOCUMENT: re.compile(r"(doc|document|dokument|file|article) ?(id|name|title|no|number)?"),
    ColumnRole.SOURCE: re.compile(
        r"(src|source|original|originál|zdroj)( ?(text|segment|sentence))?( ?\(.*\)| \w\w)?"
    ),
    ColumnRole.NOTE: re.compile(
        r".*\b(notes?|comments?|commentaires?|remarks?|komm?ent\w*|poznámk\w*|revize)\b.*"
    ),
    ColumnRole.IGNORE: re.compile(
        r"#|id|no\.?|nr\.?|index|domain|(seg|segment|line|row|sentence) ?(id|no\.?|number)"
        r"|lp|(\w+ )?lang(uage)?"
    ),
}
# The headers of a long table.
SYSTEM = re.compile(r"(sys|system|model|engine|translator|translation)( ?(id|name))?")
TEXT = re.compile(r"(text|target|tgt|trg|hyp|hypothesis|output|mt|translation)( ?text)?")
SCORE = re.compile(r"(human|z|raw)? ?score")
SEGMENT = re.compile(r"(seg|segment|line|sentence) ?(id|no\.?|number)?")
NUMBER = re.compile(r"[-+]?[\d.,]+")
SENTENCE_END = re.compile(r"""(\s.*[.!?…:؟।]|[。！？])["'”“’»«」』)]*$""", re.DOTALL)


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@dataclass
class TableColumn:
    index: int
    header: str
    # The first of the cells below the header that are not blank, and whether all of them are numbers.
    filled: list[str]
    is_numeric: bool = True
    role: ColumnRole = ColumnRole.IGNORE
    name: str = ""
    kind: str | None = None

    @property
    def letter(self) -> str:
        return column_letter(self.index)

    @property
    def key(self) -> str:
        """Names the column where its header may be blank or repeated."""
        return f"column {self.letter}"

    def is_called(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(_words(self.header)))

    @property
    def label(self) -> str:
        return quoted(self.header) if self.header else self.key


@dataclass
class Layout:
    header_row: int
    columns: list[TableColumn]
    documents: DocumentMarking

    def having(self, role: ColumnRole) -> list[TableColumn]:
        return [column for column in self.columns if column.role == role]

    def starts_with(self, *headers: str) -> bool:
        return tuple(column.header for column in self.columns[: len(headers)]) == headers


def cell(row: Sequence[str], index: int) -> str:
    return row[index] if index < len(row) and not row[index].isspace() else ""


def could_be_name(text: str) -> bool:
    return len(text) <= 200 and not SENTENCE_END.search(text.strip())


def _words(header: str) -> str:
    return re.sub(r"[_-]", " ", name_key(header))


def role_by_header(header: str) -> ColumnRole | None:
    words = _words(header)
    return next((role for role, pattern in HEADER_WORDS.items() if pattern.fullmatch(words)), None)


def _find_header(rows: Rows) -> int:
    """Passes over titles and remarks above the table, which are narrower than it."""
    filled = [[index for index in range(len(row)) if cell(row, index)] for row in rows[:200]]
    wide = [(number, indexes) for number, indexes in enumerate(filled, 1) if len(indexes) > 1]
    candidates = [(number, indexes) for number, indexes in wide if number <= HEADER_SEARCH_ROWS]
    if not candidates:
        return next((number for number, indexes in enumerate(filled, 1) if indexes), 0)
    usual_reach = sorted(indexes[-1] for _, indexes in wide)[len(wide) // 2]

    def labels_only(number: int) -> bool:
        cells = [text.strip() for text in rows[number - 1] if text.strip()]
        return all(len(text) <= 80 and could_be_name(text) for text in cells)

    usual_width = sorted(len(indexes) for _, indexes in wide)[len(wide) // 2]
    reaching = [
        number for number, indexes in candidates if indexes[-1] >= usual_reach or len(indexes) >= usual_width
    ] or [candidates[0][0]]
    for number in reaching:
        if not labels_only(number):
            break
        if any(role_by_header(text) == ColumnRole.SOURCE for text in rows[number - 1]):
            return number
    return reaching[0] if labels_only(reaching[0]) else 0


def _chosen_column(columns: list[TableColumn], name: str) -> TableColumn:
    key = name_key(name)
    found = (
        [column for column in columns if name_key(column.key) == key]
        or [column for column in columns if name_key(column.header) == key]
        or [column for column in columns if name_key(column.letter) == key]
    )
    if len(found) != 1:
        headers = listed((column.label for column in columns), most=30)
        problem = "Several columns are" if found else "No column is"
        raise Refused(
            f"{problem} called {quoted(name)}. The table has {headers}; a letter names a column too."
        )
    return found[0]


def _recognise_long(free: list[TableColumn], chosen: dict[int, ColumnRole], texts: list[TableColumn]) -> None:
    """A column of names under a header such as “system”, beside one such as “text”."""
    if ColumnRole.SYSTEM not in chosen.values():
        names = [
            column
            for column in free
            if column.filled
            and column.is_called(SYSTEM)
            and all(len(text) <= 80 and could_be_name(text) for text in column.filled)
            and any(other is not column and other.is_called(TEXT) for other in free)
        ]
        if not names:
            return
        system = min(names, key=lambda column: column.is_called(TEXT))
        system.role = ColumnRole.SYSTEM
        texts[:] = [column for column in texts if column is not system]
    for column in free:
        if column.is_called(SCORE):
            column.role = ColumnRole.SCORE
        elif column.is_called(SEGMENT):
            column.role = ColumnRole.IGNORE
        elif column.is_called(TEXT) and column.role == ColumnRole.IGNORE:
            column.role = ColumnRole.TRANSLATION


def _assign_roles(columns: list[TableColumn], choices: Choices, source_language: str) -> None:
    chosen = {_chosen_column(columns, name).index: role for name, role in choices.roles.items()}
    undecided = []
    for column in columns:
        guess = role_by_header(column.header)
        if guess in (ColumnRole.DOCUMENT, ColumnRole.SOURCE) and guess in chosen.values():
            guess = ColumnRole.IGNORE
        if column.index in chosen:
            column.role = chosen[column.index]
        elif guess and (column.filled or guess == ColumnRole.SOURCE):
            column.role = guess
        elif not column.is_numeric:
            column.role = ColumnRole.TRANSLATION
            undecided.append(column)
    _recognise_long([column for column in columns if column.index not in chosen], chosen, undecided)
    if undecided and all(column.role != ColumnRole.SOURCE for column in columns):
        language = base_language(source_language)
        spellings = {name_key(each) for each in (source_language, language, language_name(language)) if each}
        by_language = [column for column in undecided if name_key(column.header) in spellings]
        (by_language or undecided)[0].role = ColumnRole.SOURCE


def _guess_documents(layout: Layout, body: Rows) -> DocumentMarking:
    if layout.having(ColumnRole.DOCUMENT):
        return DocumentMarking.COLUMN
    translations = layout.having(ColumnRole.TRANSLATION)
    for source in layout.having(ColumnRole.SOURCE):
        first = next((row for row in body if cell(row, source.index)), None)
        if layout.having(ColumnRole.SYSTEM):
            break
        if first and translations and not any(cell(first, column.index) for column in translations):
            return DocumentMarking.NAME_ROWS if could_be_name(first[source.index]) else DocumentMarking.SINGLE
    return DocumentMarking.SINGLE


def work_out_layout(rows: Rows, choices: Choices, source_language: str = "") -> Layout:
    """Guesses whatever the choices leave open. The result may be unusable; `check_layout` says why."""
    header_row = _find_header(rows) if choices.header_row is None else choices.header_row
    if not 0 <= header_row <= len(rows):
        raise Refused(f"The header cannot be in row {header_row}: the table has {len(rows):,} rows.")
    header, body = rows[header_row - 1] if header_row else [], rows[header_row:]
    columns = [
        TableColumn(index, comparable(cell(header, index)), [])
        for index in range(max(map(len, rows), default=0))
    ]
    for row in body:
        for column, text in zip(columns, row, strict=False):
            if text and not text.isspace():
                column.is_numeric = column.is_numeric and bool(NUMBER.fullmatch(text.strip()))
                if len(column.filled) < SAMPLE_CELLS:
                    column.filled.append(text)
    columns = [column for column in columns if column.header or column.filled]
    _assign_roles(columns, choices, source_language)
    for column in columns:
        column.name = choices.column_names.get(column.key) or column.header or f"Column {column.letter}"
        column.kind = choices.column_kinds.get(column.key) or None
    layout = Layout(header_row, columns, DocumentMarking.SINGLE)
    by_column = layout.having(ColumnRole.DOCUMENT)
    layout.documents = (
        choices.documents if choices.documents and not by_column else _guess_documents(layout, body)
    )
    return layout


def check_layout(layout: Layout) -> None:
    if not any(column.filled for column in layout.columns):
        raise Refused("The table has no rows below its header." if layout.columns else "The file is empty.")
    if not layout.having(ColumnRole.SOURCE):
        raise Refused("No column holds the source. Say which one does.")
    for role in (ColumnRole.SOURCE, ColumnRole.DOCUMENT, ColumnRole.SYSTEM, ColumnRole.SCORE):
        if len(several := layout.having(role)) > 1:
            raise Refused(f"Only one column can be the {role}, not {listed(each.label for each in several)}.")
    if layout.documents == DocumentMarking.COLUMN and not layout.having(ColumnRole.DOCUMENT):
        raise Refused("No column holds the documents' names. Say which one does.")
    if len(layout.columns) == 1 and role_by_header(layout.columns[0].header) != ColumnRole.SOURCE:
        raise Refused(
            "Only one column was found. Separate source and translations by tabs, commas or semicolons."
        )
    if layout.having(ColumnRole.SYSTEM) and not layout.having(ColumnRole.TRANSLATION):
        raise Refused("A column says whose text a row holds, but none holds the text. Say which one does.")
    if layout.having(ColumnRole.SCORE) and not layout.having(ColumnRole.SYSTEM):
        raise Refused("A column of scores needs a column that says whose text each row holds.")
    seen = set()
    for column in layout.having(ColumnRole.TRANSLATION):
        if name_key(column.name) in seen:
            raise BadInput(f"row {layout.header_row}", f"Two translations are called {quoted(column.name)}.")
        seen.add(name_key(column.name))
