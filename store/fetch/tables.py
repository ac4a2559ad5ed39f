"""CSV, JSON and XML records as a frame of trimmed, printable text, with columns found by name."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from store.errors import BadFile, NoRows
from store.fetch.documents import json_records, xml_records
from store.fetch.files import MEGABYTE, Content, first_character, release_pages
from store.fetch.values import printable
from store.text import fold

MAX_FIELD = 20_000  # Characters. The longest real fields are summaries of bills, of a few thousand.
_TITLE_LINES = 30
_OPENING_BYTES = 100_000
_TELLING_BYTES = 3000  # Enough to tell one kind of file from another.
_SEPARATORS = ";,\t|"
_RECORDS_PER_BATCH = 20_000
_BLOCK_BYTES = 4 * MEGABYTE
_REPEATING_TEXT = pa.dictionary(pa.int32(), pa.large_string())
_NOT_BLANK = re.compile(rb"\S")
# Printable ASCII and Western accented letters, in UTF-8. Text of these bytes alone needs no cleaning.
_PLAIN_BYTES = "".join(map(chr, [*range(ord(" "), ord("~") + 1), *range(ord("À"), ord("ÿ") + 1)])).encode()
_CLOSING_BYTES = 10_000
_TOTALS_LABELS = ("total", "total geral", "totais", "soma", "grand total")
_LINE = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|$)")


@dataclass(frozen=True)
class Columns:
    """Our name for each column, and its names in the files, separated by `|`."""

    names: Mapping[str, str]
    optional: tuple[str, ...] = ()
    # Those with few distinct values. From a CSV file they come as categoricals, which spares time and memory.
    repeating: tuple[str, ...] = ()

    def find(self, header: list[str]) -> dict[str, int]:
        squeezed = [_squeeze(name) for name in header]
        found = {}
        for ours, theirs in self.names.items():
            spellings = {_squeeze(name) for name in theirs.split("|")}
            places = [place for place, name in enumerate(squeezed) if name in spellings]
            if len(places) > 1:
                raise BadFile(f"the column {header[places[0]]} appears twice")
            if places:
                found[ours] = places[0]
        return found

    def missing(self, found: Collection[str]) -> list[str]:
        """The needed columns that were not found, as the files name them."""
        needed = [ours for ours in self.names if ours not in found and ours not in self.optional]
        return [self.names[ours].split("|")[0] for ours in needed]

    def frame(self, found: Collection[str], parts: Iterable[pa.Table]) -> pd.DataFrame:
        """Join parts that have the `found` columns. Each is trimmed as it comes, so no whole copy is made.

        `attrs["found"]` names the columns that the file has; the other optional ones are blank.
        """
        if missing := self.missing(found):
            raise BadFile(f"the file lacks the column{'s' if len(missing) > 1 else ''} {', '.join(missing)}")
        trimmed = [pa.table({ours: _trimmed(part[ours]) for ours in found}) for part in parts]
        if not trimmed:
            raise NoRows("the file has no rows")
        table = pa.concat_tables(trimmed)
        for ours in found:
            if _has_overlong_field(table[ours]):
                raise BadFile(f"a field of {self.names[ours]} is over the limit of {MAX_FIELD:,} characters")
        frame = _without_blank_rows(table.to_pandas())
        if frame.empty:
            raise NoRows("the file has no rows")
        frame = frame.assign(**{ours: "" for ours in self.names if ours not in found})
        frame.attrs["found"] = set(found)
        return frame


def _trimmed(column: pa.ChunkedArray) -> pa.Array:
    if not pa.types.is_dictionary(column.type):
        return _plain(column.combine_chunks())
    whole = column.combine_chunks()
    texts = _plain(whole.dictionary).dictionary_encode()  # Two may have become one.
    return texts.take(whole.indices)


def _plain(texts: pa.Array) -> pa.Array:
    """Trimmed and `printable`, so that an invisible character in a name does not make a second person."""
    trimmed = pc.utf8_trim_whitespace(texts)
    *_, letters = trimmed.buffers()
    if not letters.to_pybytes().translate(None, _PLAIN_BYTES):  # Far quicker than a pattern on each field.
        return trimmed
    return pc.cast(pa.array(printable(trimmed.to_pandas())), texts.type)


def _has_overlong_field(column: pa.ChunkedArray) -> bool:
    if pa.types.is_dictionary(column.type):
        column = pa.chunked_array([chunk.dictionary for chunk in column.chunks])
    # Bytes are far quicker to count than characters, and never fewer.
    lengths = (pc.binary_length, pc.utf8_length)
    return all((pc.max(length(column)).as_py() or 0) > MAX_FIELD for length in lengths)


def _without_blank_rows(frame: pd.DataFrame) -> pd.DataFrame:
    is_blank = pd.Series(True, frame.index)
    for name in frame.columns:
        is_blank &= frame[name] == ""
        if not is_blank.any():
            return frame
    return frame[~is_blank]


def _squeeze(name: str) -> str:
    return fold(name).replace(" ", "")


def names_in_opening(text: Content) -> str:
    """The start of a file in lower case, without spaces or punctuation, to look for a field's name in."""
    return _squeeze(text[:_TELLING_BYTES].decode(errors="replace"))


def read_table(text: Content, columns: Columns, record: str = "") -> pd.DataFrame:
    """`record` is the XML element, or the JSON key less its plural "s", that holds the rows."""
    opening = first_character(text)
    if opening == b"<":
        return table_of_records(xml_records(text, record), columns)
    if opening in (b"[", b"{"):
        return table_of_records(json_records(text, record), columns)
    header = find_header(text, columns)
    return columns.frame(header.places, _csv_parts(text, header, columns.repeating))


@dataclass(frozen=True)
class Header:
    places: dict[str, int]  # Of the columns that are read, by our names.
    width: int
    separator: str
    end: int  # Where the rows begin.

    def is_blank_row(self, line: str) -> bool:
        """Spreadsheets leave rows of bare separators, and old programs end a file with Ctrl-Z."""
        return not line.strip(f' \t"\x1a{self.separator}')


def find_header(text: Content, columns: Columns) -> Header:
    """The line, and the separator, that give most of the columns. A title may stand above it."""
    best = Header({}, 0, "", 0)
    for line in islice(_LINE.finditer(text, 0, _OPENING_BYTES), _TITLE_LINES):
        for separator in _SEPARATORS:
            reader = csv.reader(
                [line[1].decode(errors="replace")], delimiter=separator, skipinitialspace=True
            )
            names = next(reader, [])
            if len(places := columns.find(names)) > len(best.places):
                best = Header(places, len(names), separator, line.end())
        if len(best.places) >= len(columns.names) - len(columns.optional):
            break
    if not best.places:
        expected = ", ".join(names.split("|")[0] for names in islice(columns.names.values(), 3))
        raise BadFile(f"no header with columns such as {expected} was found; is this the right source?")
    return best


def _end_of_rows(text: Content, header: Header) -> int:
    """Where a last row of totals begins, or else the end of the file."""
    closing = _LINE.finditer(text, max(header.end, len(text) - _CLOSING_BYTES))
    for start, line in reversed([(found.start(), found[1].decode(errors="replace")) for found in closing]):
        if not header.is_blank_row(line):
            return start if _is_totals_row(line) else len(text)
    return len(text)


def _is_totals_row(line: str) -> bool:
    """It has a label and figures alone. A payment to a firm called Total has other words in its row."""
    words = re.findall("[a-z]+", fold(line.replace("R$", "")))
    is_end_of_a_quoted_field = line.count('"') % 2 == 1
    return " ".join(words) in _TOTALS_LABELS and not is_end_of_a_quoted_field


def _csv_parts(text: Content, header: Header, repeating: Collection[str]) -> Iterator[pa.Table]:
    misfits = []

    def skip_if_blank(row: Any) -> str:
        if header.is_blank_row(row.text):
            return "skip"
        misfits.append(row.actual_columns)
        return "error"

    end = _end_of_rows(text, header)
    if not _NOT_BLANK.search(text, header.end, end):
        return
    types = {
        str(place): _REPEATING_TEXT if ours in repeating else pa.large_string()
        for ours, place in header.places.items()
    }
    try:
        for block in arrow_csv.open_csv(
            pa.py_buffer(text)[header.end : end],
            arrow_csv.ReadOptions(
                column_names=[str(place) for place in range(header.width)],
                block_size=_BLOCK_BYTES,
                use_threads=False,  # They would save no time, and each keeps a heap of its own.
            ),
            arrow_csv.ParseOptions(
                delimiter=header.separator, newlines_in_values=True, invalid_row_handler=skip_if_blank
            ),
            arrow_csv.ConvertOptions(include_columns=list(types), column_types=types),
        ):
            release_pages(text)
            yield pa.table(block.columns, names=list(header.places))
    except pa.ArrowInvalid as error:
        # Arrow's own message quotes the row, private fields included.
        if "UTF8" in str(error):
            raise BadFile("the file begins in UTF-8 but goes on in another encoding") from error
        if misfits:
            raise BadFile(
                f"a row has {misfits[0]} fields where the header has {header.width}; is the file cut short?"
            ) from error
        raise BadFile(f"a quote is never closed, or a field is over the limit of {MAX_FIELD:,}") from error


def table_of_records(records: Iterator[Mapping[str, Any]], columns: Columns) -> pd.DataFrame:
    parts = []
    while batch := list(islice(records, _RECORDS_PER_BATCH)):
        keys = [key for key in dict.fromkeys(key for row in batch for key in row) if isinstance(key, str)]
        found = columns.find([key.rpartition("}")[2] for key in keys])  # XML's tags follow their namespace.
        texts = {
            ours: ["" if (value := row.get(keys[place])) is None else str(value) for row in batch]
            for ours, place in found.items()
        }
        parts.append(pa.table(texts))
    if not parts:
        raise NoRows("the file has no rows")
    table = pa.concat_tables(parts, promote_options="default")
    filled = pa.table({ours: table[ours].fill_null("") for ours in table.column_names})
    return columns.frame(table.column_names, [filled])
