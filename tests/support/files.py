"""Reading files without a project."""

import io
import json
import zipfile
from pathlib import Path

from annotation.exchange.formats.choices import Choices, TargetProject
from annotation.exchange.formats.files import File
from annotation.exchange.formats.recognising import FileReader


def bundles(files, languages=("", ""), **choices):
    given = [
        File.of(name, each if isinstance(each, bytes) else each.encode()) for name, each in files.items()
    ]
    return [bundle for _, bundle in FileReader(Choices(**choices), TargetProject(*languages)).read(given)]


def read_all(files, languages=("", ""), **choices):
    """Each segment's document, source and texts. Whether a blank is a gap is settled when it is stored."""
    return [
        (each.name, segment.source, {name: text for name, text in segment.texts.items() if text})
        for bundle in bundles(files, languages, **choices)
        for each in bundle.documents
        for segment in each.segments
    ]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def ods(rows):
    """A row is its cells' texts, or its XML."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    body = "".join(
        row if isinstance(row, str) else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text", "manifest")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Texts">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def case(folder, *names):
    """The contents of some files in tests/cases, by name."""
    return {name: (Path(__file__).parents[1] / "cases" / folder / name).read_bytes() for name in names}


def json_lines(*entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)
