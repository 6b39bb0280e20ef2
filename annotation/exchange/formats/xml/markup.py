"""What the XML formats share. Nothing outside a file is ever read or fetched."""

import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from annotation.common import limits
from annotation.common.cleaning import clean_text
from annotation.common.errors import BadInput
from annotation.exchange.formats.bundle import at

XML = "{http://www.w3.org/XML/1998/namespace}"
# XML 1.0 has no way to write these.
UNWRITABLE = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
TOO_DEEP = f"The XML is nested deeper than the limit of {limits.NESTING_DEPTH} levels."

Element = Any


def root_name(content: bytes) -> str:
    """Of a file that starts like XML or SGML, in lower case. Empty for any other."""
    head = content[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not head.startswith(b"<"):
        return ""
    first_tag = re.search(rb"<(?:\w+:)?([A-Za-z][\w.-]*)", re.sub(rb"(?s)<!--.*?-->", b"", head))
    name = first_tag[1].decode().lower() if first_tag else "xml"
    is_known = name in ("tmx", "xliff", "dataset", "srcset", "refset", "tstset", "mteval", "html")
    return name if is_known or head.startswith((b"<?xml", b"<!")) else ""


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def place_of(element: Element) -> str:
    return f"line {element.sourceline}"


def walk(content: bytes | IO[bytes], names: Collection[str]) -> Iterator[Element]:
    """Each element of these names when it is complete. It is dropped afterwards, and its ancestors stay."""
    events = etree.iterparse(
        io.BytesIO(content.lstrip(b" \t\r\n")) if isinstance(content, bytes) else content,
        ("start", "end"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    depth = 0
    try:
        for event, element in events:
            if event == "start":
                depth += 1
                if depth > limits.NESTING_DEPTH:
                    raise BadInput(place_of(element), TOO_DEEP)
                continue
            depth -= 1
            if element.tag.rpartition("}")[2] in names:
                yield element
                element.clear()
                while (earlier := element.getprevious()) is not None and earlier.tag == element.tag:
                    element.getparent().remove(earlier)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip().rstrip(".")
        raise BadInput(
            f"line {error.lineno}", TOO_DEEP if "depth" in cause else f"This is not valid XML: {cause}."
        ) from None


def inherited(element: Element, attribute: str) -> str:
    while element is not None and element.get(attribute) is None:
        element = element.getparent()
    return "" if element is None else str(element.get(attribute))


def refuse_entity(node: Element) -> None:
    if node.tag is etree.Entity:
        raise BadInput(place_of(node.getparent()), f"The entity {node.text} is not read. Write its text out.")


def text_of(element: Element | None) -> str:
    """With any tags inside it reduced to their text."""
    if element is None:
        return ""
    for node in element.iterdescendants():
        refuse_entity(node)
    with at(place_of(element)):
        return clean_text("".join(element.itertext()) if len(element) else element.text or "")


class XmlWriter:
    """Writes one element after another, a line each."""

    def __init__(self, output: Any) -> None:
        self.output = output

    @contextmanager
    def element(self, name: str, attributes: dict[str, str] | None = None, **options: Any) -> Iterator[None]:
        with self.output.element(name, _writable(attributes), **options):
            self.output.write("\n")
            yield
        self.output.write("\n")

    def text(self, name: str, text: str, attributes: dict[str, str] | None = None) -> None:
        with self.output.element(name, _writable(attributes)):
            self.output.write(UNWRITABLE.sub(" ", text))
        self.output.write("\n")


def _writable(attributes: dict[str, str] | None) -> dict[str, str]:
    return {name: UNWRITABLE.sub(" ", value) for name, value in (attributes or {}).items()}


@contextmanager
def writing(file: IO[bytes], root: str, attributes: dict[str, str], **options: Any) -> Iterator[XmlWriter]:
    with etree.xmlfile(file, encoding="utf-8") as output:
        output.write_declaration()
        with output.element(root, _writable(attributes), **options):
            output.write("\n")
            yield XmlWriter(output)
    file.write(b"\n")
