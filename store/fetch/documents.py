"""JSON and XML, whole or as a stream of records. Numbers stay as written, so none passes through a float."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import ijson
import pyarrow as pa
from lxml import etree

from store.errors import BadFile
from store.fetch.files import Content, first_character

_SAFE_XML = {"resolve_entities": False, "no_network": True, "load_dtd": False, "remove_comments": True}


def _stream(text: Content) -> Any:
    """The text as a stream from its first character that is not blank, without a copy."""
    first = re.search(rb"\S", text)
    return pa.BufferReader(pa.py_buffer(text)[first.start() if first else 0 :])


def _broken_json(error: Exception) -> BadFile:
    # Only the first line: a parser may go on to quote the text, private fields included.
    # Where that excerpt cuts a letter in two, the message comes as bytes.
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    return BadFile(f"the JSON is broken or cut short ({cause.splitlines()[0]})")


def parse_json(text: Content) -> Any:
    try:
        # As in a stream: 1.25E+2 becomes 125, and 1.25E+9, which may have been rounded, stays as it is.
        return json.loads(text[:], parse_float=lambda number: str(Decimal(number)), parse_int=str)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise _broken_json(error) from error


def json_documents(text: Content) -> Iterator[Any]:
    """One document, a list of them, or one to a line."""
    try:
        for document in ijson.items(_stream(text), "", multiple_values=True):
            yield from document if isinstance(document, list) else [document]
    except ijson.JSONError as error:
        raise _broken_json(error) from error


def json_records(text: Content, record: str) -> Iterator[Mapping[str, Any]]:
    """The items of a list, or of the list under the plural of `record` in any letter case."""
    if first_character(text) == b"[":
        path = "item"
    elif record and (key := re.search(rf'"({record}s)"\s*:\s*\['.encode(), text, re.IGNORECASE)):
        path = f"{key[1].decode()}.item"
    else:
        parse_json(text)
        raise BadFile("the JSON holds no list of records")
    try:
        for item in ijson.items(_stream(text), path):
            if not isinstance(item, dict):
                raise BadFile("the JSON holds no list of records")
            yield item
    except ijson.JSONError as error:
        raise _broken_json(error) from error


def parse_xml(text: Content) -> Any:
    """The root element. Entities are never expanded, and no DTD is fetched."""
    try:
        root = etree.fromstring(text[:].strip(), etree.XMLParser(encoding="utf-8", **_SAFE_XML))
    except etree.XMLSyntaxError as error:
        raise BadFile(f"the XML is broken or cut short ({error.msg})") from error
    _refuse_entities(root)
    return root


def xml_records(text: Content, record: str) -> Iterator[Mapping[str, Any]]:
    """The children of each element called `record`, in any letter case."""
    if not record:
        raise BadFile("this is XML, which this source never publishes")
    tags = [f"{{*}}{spelling}" for spelling in (record, record.title(), record.upper())]
    elements = etree.iterparse(_stream(text), tag=tags, encoding="utf-8", **_SAFE_XML)
    has_records = False
    try:
        for _, element in elements:
            if not has_records:
                _refuse_entities(element)
                has_records = True
            if len(element):  # A record's field may have the record's own name.
                yield {child.tag: child.text for child in element}
                element.clear()
    except etree.XMLSyntaxError as error:
        raise BadFile(f"the XML is broken or cut short ({error.msg})") from error
    root = etree.QName(elements.root).localname
    if not has_records and (len(elements.root) or record not in root.lower()):
        raise BadFile(f"the XML has no {record} in it: its root is {root[:40]!r}")


def _refuse_entities(element: Any) -> None:
    declared = element.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise BadFile("the XML declares entities, which are never expanded")
