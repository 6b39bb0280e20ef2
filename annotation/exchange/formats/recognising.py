"""Recognising files by their content, and reading them into bundles."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import PurePath

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats import plain_names, plain_roles
from annotation.exchange.formats.bundle import Bundle, in_file
from annotation.exchange.formats.choices import Choices, ColumnRole, TargetProject
from annotation.exchange.formats.decoding import DecodedFile
from annotation.exchange.formats.evaluation import ort_json
from annotation.exchange.formats.evaluation.mt_metrics_eval import reading as mt_metrics_eval
from annotation.exchange.formats.evaluation.mt_metrics_eval.score_files import (
    RATINGS,
    SCORES,
    ScoreFile,
    loose_score_file,
    read_score_files,
)
from annotation.exchange.formats.evaluation.mt_metrics_eval.writing import COMPLETE
from annotation.exchange.formats.evaluation.named_formats import read_named_format
from annotation.exchange.formats.files import (
    ZIP_START,
    File,
    check_file_size,
    decompressed,
    files_in_tar,
    files_in_zip,
    is_tar,
    memoq_document,
    open_zip,
)
from annotation.exchange.formats.plain_manifest import PLAIN_MANIFEST, Manifest, facts_of, read_manifest
from annotation.exchange.formats.plain_text import PlainFile
from annotation.exchange.formats.project_archive import MANIFEST, read_archive
from annotation.exchange.formats.tabular import delimited, jsonl, spreadsheet
from annotation.exchange.formats.tabular.columns import column_called
from annotation.exchange.formats.tabular.headers import role_by_header
from annotation.exchange.formats.tabular.layout import Layout
from annotation.exchange.formats.tabular.rating_tables import read_rating_table
from annotation.exchange.formats.tabular.reading import read_table
from annotation.exchange.formats.tabular.shapes import work_out_layout
from annotation.exchange.formats.tabular.table import FileTable
from annotation.exchange.formats.workbook.reading import is_rating_workbook, read_workbook
from annotation.exchange.formats.xml import markup, sgml
from annotation.exchange.formats.xml.tmx import read_tmx
from annotation.exchange.formats.xml.wmt_xml import read_wmt_xml
from annotation.exchange.formats.xml.xliff import read_xliff

NOT_READ = {
    b"%PDF": "a PDF",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}

COMPRESSED_ENDING = re.compile(r"(?i)(?<!\.tar)\.(gz|xz|bz2)$")
# COMET's --to_json has a list of segments under the name of each system's file.
COMET_OUTPUT = re.compile(r'\s*\{\s*"[^"]+"\s*:\s*\[\s*\{\s*"src"')
PREVIEWED_ROWS = 200

Opened = Bundle | FileTable | PlainFile


@dataclass
class FileReader:
    """Its lists fill as the files are read, so that a preview can show how far it got before a refusal."""

    choices: Choices = field(default_factory=Choices)
    project: TargetProject = field(default_factory=TargetProject)
    tell: Callable[[str], None] = lambda step: None
    # Each with the name of its file, in the order in which they are to be imported.
    bundles: list[tuple[str, Bundle]] = field(default_factory=list)
    # With just their first rows.
    tables: list[tuple[FileTable, Layout]] = field(default_factory=list)
    plain_files: list[PlainFile] = field(default_factory=list)
    manifest: Manifest = field(default_factory=dict)
    score_files: list[ScoreFile] = field(default_factory=list)
    # Archives are not counted, but the files in them are.
    file_count: int = 0
    # Of the files that are text.
    encodings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def read(self, files: Sequence[File]) -> list[tuple[str, Bundle]]:
        given = {name_key(file.name) for file in files}
        self.file_count = len(files)
        for file in files:
            self.tell(f"Reading {file.name}")
            self._take(file, is_alone=len(files) == 1, is_packed=False, given=given)
        self._check_named_columns(given)
        for plain_file in self.plain_files:
            plain_file.facts = facts_of(plain_file.name, self.manifest)
        if self.plain_files:
            bundle = plain_roles.read_plain(self.plain_files, self.choices, self.project)
            self.bundles.append((self._name_of_plain_files(files), bundle))
        if self.score_files:
            self.bundles.append((self.score_files[0].name, read_score_files(self.score_files)))
        if not self.bundles:
            raise Refused(" ".join([f"{files[0].name} holds nothing to import.", *self.remarks]))
        self.bundles.sort(key=lambda named: _import_order(named[1]))
        _, first_bundle = self.bundles[0]
        first_bundle.remarks += self.remarks
        return self.bundles

    def _name_of_plain_files(self, given: Sequence[File]) -> str:
        """That of the one archive which they came in, or else that of their source."""
        if len(given) == 1 and given[0].name and all(file.name != given[0].name for file in self.plain_files):
            return given[0].name
        sources = (file for file in self.plain_files if file.role == ColumnRole.SOURCE)
        return next(sources, self.plain_files[0]).name

    def _take(self, file: File, *, is_alone: bool, is_packed: bool, given: set[str]) -> None:
        with in_file(file.name):
            file = replace(file, name=COMPRESSED_ENDING.sub("", file.name))
            for opened in list(self._open(file, is_alone=is_alone, is_packed=is_packed)):
                if isinstance(opened, File):
                    given.add(name_key(opened.name))
                    self._take(opened, is_alone=False, is_packed=not file.members, given=given)
                elif isinstance(opened, PlainFile):
                    self.plain_files.append(opened)
                else:
                    bundle = opened if isinstance(opened, Bundle) else self._read_table(file, opened)
                    self.bundles.append((file.name, bundle))

    def _check_named_columns(self, file_names: set[str]) -> None:
        """A role is for whichever tables have such a column, but one of them must."""
        layouts = [layout for _, layout in self.tables]
        for name in self.choices.roles:
            is_known = any(column_called(layout.columns, name) for layout in layouts)
            if layouts and not is_known and name_key(name) not in file_names:
                labels = listed((column.label for layout in layouts for column in layout.columns), most=30)
                raise Refused(
                    f"No column is called {quoted(name)}. There are {labels}; a letter names a column too."
                )

    def _read_table(self, file: File, table: FileTable) -> Bundle:
        if bundle := read_rating_table(table, self.project):
            return bundle
        layout = Layout()
        first_rows = table.rows[: (self.choices.header_row or 0) + PREVIEWED_ROWS]
        self.tables.append((replace(table, rows=first_rows), layout))
        work_out_layout(layout, table, self.choices, self._project_so_far())
        bundle = read_table(
            table, layout, file.path.stem, self.project, is_lower_better=self.choices.lower_is_better
        )
        bundle.remarks += table.remarks
        return bundle

    def _project_so_far(self) -> TargetProject:
        """With the names that the files before this one will bring."""
        bundles = [bundle for _, bundle in self.bundles]
        documents = {document.name for bundle in bundles for document in bundle.documents if document.name}
        translations = {name for bundle in bundles for name in bundle.translations}
        return replace(
            self.project,
            document_names=self.project.document_names | documents,
            translation_names=self.project.translation_names | translations,
        )

    def _decode(self, file: File, content: bytes) -> DecodedFile:
        # Until the file is read, so that a preview offers other encodings if it cannot be.
        self.encodings.append("")
        text = DecodedFile(content, self.project.languages, self.choices.encoding)
        self.encodings[-1] = text.encoding
        if text.is_in_code_page:
            self.remarks.append(f"{file.name} is read in the encoding {text.encoding}.")
        return text

    def _open(self, file: File, *, is_alone: bool, is_packed: bool) -> Iterator[Opened | File]:
        if file.members:
            yield from self._open_members(list(file.members))
            return
        content = file.read()
        check_file_size(file.name, len(content))
        content = decompressed(content) or content
        if not content or content.isspace():
            raise Refused("The file is empty.")
        if kind := next((kind for start, kind in NOT_READ.items() if content.startswith(start)), None):
            raise Refused(
                f"It is {kind}, which has no segments to read. "
                "Save its text as a table or a line per segment."
            )
        if file.path.name == PLAIN_MANIFEST:
            self.manifest = read_manifest(content)
        elif spreadsheet.is_spreadsheet(content):
            book = spreadsheet.Spreadsheet(content)
            if is_rating_workbook(book) and not self.choices.sheet:
                yield read_workbook(book, self.project.rubric)
            else:
                rows, sheet, sheets = book.fullest(self.choices.sheet)
                yield FileTable(rows, sheet, sheets, merged=book.merged[sheet])
            self.remarks += book.remarks
        elif content.startswith(ZIP_START) or is_tar(content):
            if document := memoq_document(content):
                yield read_xliff(file.path.stem, document, self.project)
                return
            if is_packed:
                raise Refused("It is an archive inside an archive. Unpack it first.")
            yield from self._unpack(content)
        elif root := markup.root_name(content):
            yield from self._open_markup(file, content, root)
        else:
            text = self._decode(file, content)
            if file.name.endswith((SCORES, RATINGS)):
                self.score_files.append(loose_score_file(file.name, text.whole(), self.project))
            elif bundle := read_named_format(file.path.stem, text, self.project):
                yield bundle
            else:
                yield _open_text(file, text, self.choices, is_alone=is_alone)

    def _unpack(self, content: bytes) -> Iterator[Bundle | File]:
        archive = open_zip(content) if content.startswith(ZIP_START) else None
        if archive and MANIFEST in archive.NameToInfo:
            yield read_archive(archive)
            return
        if archive and "[Content_Types].xml" in archive.NameToInfo:
            raise Refused(
                "It is an Office document, but no workbook. Save its text as a table or a line per segment."
            )
        yield from self._open_members(files_in_zip(archive) if archive else files_in_tar(content))

    def _open_layout(self, files: list[File]) -> Iterator[Bundle]:
        """Beside the layout's folders, only the files of evaluation tools are read."""
        if complete := next((file for file in files if file.path.name == COMPLETE), None):
            files = files_in_zip(open_zip(complete.read()))
        in_layout = list(filter(mt_metrics_eval.is_in_layout, files))
        layout = mt_metrics_eval.read_layout(in_layout, self.project, self.choices.encoding)
        # A new project gets the layout's languages, so these choose among those of the other files.
        self.project = replace(
            self.project,
            source_language=self.project.source_language or layout.languages[0],
            target_language=self.project.target_language or layout.languages[1],
        )
        yield layout
        unread = []
        for file in filterfalse(mt_metrics_eval.is_in_layout, files):
            bundle = None
            if file.path.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl"):
                with in_file(file.name):
                    bundle = read_named_format(file.path.stem, self._decode(file, file.read()), self.project)
            if bundle:
                self.bundles.append((file.name, bundle))
            else:
                unread.append(file.name)
        if unread:
            self.remarks.append(f"Left out, as no part of the layout: {listed(unread)}.")

    def _open_members(self, files: list[File]) -> Iterator[Bundle | File]:
        if mt_metrics_eval.is_layout(files):
            yield from self._open_layout(files)
            return
        foreign = [file.name for file in files if plain_names.foreign_to(file.name, self.project)]
        if foreign:
            self.remarks.append(
                f"Left out, since their names say that they are for other languages: {listed(foreign)}."
            )
        self.file_count += len(files) - len(foreign) - 1
        yield from (file for file in files if file.name not in foreign)

    def _open_markup(self, file: File, content: bytes, root: str) -> list[Bundle]:
        if root in sgml.ROOTS:
            return sgml.read_sgml(file.name, self._decode(file, content).whole())
        if root == "dataset":
            return [read_wmt_xml(content, self.project)]
        if root == "tmx":
            return [read_tmx(file.path.stem, content, self.project)]
        if root == "xliff":
            return [read_xliff(file.path.stem, content, self.project)]
        raise Refused(
            f"It is markup that starts with {quoted(root)}. Only TMX, XLIFF and WMT's XML and SGML are read."
        )


def _open_comet_output(text: DecodedFile) -> FileTable:
    entries = []
    for path, segments in jsonl.parse_json(text.whole()).items():
        if not isinstance(segments, list) or not all(isinstance(segment, dict) for segment in segments):
            raise Refused(f"{quoted(path)} has no list of objects, with a key for each text.")
        entries += [{"system": PurePath(path).stem, **segment} for segment in segments]
    return FileTable(jsonl.rows_of_objects(entries, "entry"), "", unit="entry")


def _open_json(file: File, text: DecodedFile) -> Bundle | FileTable:
    if COMET_OUTPUT.match(text.head) and file.path.suffix.lower() == ".json":
        return _open_comet_output(text)
    first_line = text.head.lstrip().partition("\n")[0].rstrip()
    if file.path.suffix.lower() in (".jsonl", ".ndjson") or (first_line[:1], first_line[-1:]) == ("{", "}"):
        return FileTable(jsonl.read_jsonl(text), "", unit="line")
    entries = jsonl.parse_json(text.whole())
    if not isinstance(entries, list) or not entries:
        raise Refused("This JSON is no list of objects, with a key for each text.")
    return ort_json.read_ort_json(entries) or FileTable(
        jsonl.rows_of_objects(entries, "entry"), "", unit="entry"
    )


def _is_table(text: DecodedFile, *, is_alone: bool) -> bool:
    """Among other files, which may be its translations, only a header makes it one."""
    rows = delimited.first_rows(text)
    if (rows and delimited.names_scores(rows[0])) or delimited.has_triple_pipes(text):
        return True
    if any(
        len(row) > 1 and any(role_by_header(cell) == ColumnRole.SOURCE for cell in row) for row in rows[:3]
    ):
        return True
    lines = list(filter(None, re.split("[\r\n]", text.head)[: len(rows)]))
    is_even = len({len(row) for row in rows}) == 1 and len(rows) > 1 and len(rows[0]) > 1
    return is_alone and (
        2 * sum("\t" in line for line in lines) > len(lines) or (is_even and ", " not in lines[0])
    )


def _open_text(file: File, text: DecodedFile, choices: Choices, *, is_alone: bool) -> Opened:
    ending = file.path.suffix.lower()
    if ending in (".json", ".jsonl", ".ndjson") or jsonl.looks_like_json(text.head):
        return _open_json(file, text)
    is_said_to_be_table = ending in (".csv", ".tsv", ".tab") or (is_alone and choices.separator)
    if is_said_to_be_table or (ending != ".docs" and _is_table(text, is_alone=is_alone)):
        return delimited.read_delimited(text, choices.separator, keep_quotes=choices.keep_quotes)
    return PlainFile.of(file.name, text.whole())


def _import_order(bundle: Bundle) -> tuple[bool, ...]:
    """Whole documents come first, then passages of them, then what has to be found among those."""
    has_source = any(document.segments[0].source for document in bundle.documents)
    is_unnamed = any(document.name is None for document in bundle.documents)
    return not bundle.archive, not bundle.documents, not has_source, is_unnamed, bool(bundle.ratings)


def described(bundle: Bundle) -> str:
    sizes = [
        (
            sum(bool(document.name or document.segments[0].source) for document in bundle.documents),
            "document",
        ),
        (len(bundle.segments), "segment"),
        (len(bundle.translations), "translation"),
        (len(bundle.named_judgements), "score"),
        (len(bundle.sheets), "sheet"),
    ]
    held = listed(counted(count, noun) for count, noun in sizes if count)
    return f"{bundle.format_name}, with {held}." if held else f"{bundle.format_name}."
