"""A source's file: unpacked to disk within stated limits, and decoded."""

import gzip
import hashlib
import io
import lzma
import mmap
import re
import shutil
import struct
import tempfile
import weakref
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Self, TypeAlias, cast

from charset_normalizer import from_bytes
from isal import isal_zlib

from store.errors import BadFile, NoRows
from store.fetch import zips

MEGABYTE = 1024 * 1024
MAX_BYTES = 1024 * MEGABYTE  # Downloaded or unpacked. The largest real file is about 170 MB.

# Bytes in memory, or on disk and read as they are needed. Both can be sliced and searched.
Content: TypeAlias = bytes | mmap.mmap
Member: TypeAlias = IO[bytes] | gzip.GzipFile

_ZIP = b"PK"
_GZIP = b"\x1f\x8b"
_XZ = b"\xfd7zXZ"
_HTML = re.compile(rb"\s*<(?:!doctype html|html|head|body)", re.IGNORECASE)
_CODE_FENCE = re.compile(rb"\s*```")
_COMMENT_ABOVE_JSON = re.compile(rb"\s*//[^\n]*\n\s*[\[{]")
_ENCODINGS = ["utf_8", "cp1252", "utf_16"]
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    cast(type[Exception], isal_zlib.error),  # Its stubs declare an instance.
    lzma.LZMAError,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class File:
    content: Content  # Unpacked, and without a UTF-8 byte-order mark.
    digest: str
    origin: str  # Its address, or its name on disk.
    published: str = ""  # The ISO date that its server gave.
    archive: IO[bytes] | None = None  # A zip of several files stays packed, and has no `content`.

    @classmethod
    def unpacked(
        cls, stream: IO[bytes], origin: str, published: str = "", scratch: Path | None = None
    ) -> Self:
        """The stream's own content, or that of the one file inside a zip, gzip or xz archive.

        It is kept in a nameless file in `scratch`, so no CPF is left on disk, even by a kill.
        """
        if len(_members(stream)) > 1:
            return cls._packed(stream, origin, published, scratch)
        digest = hashlib.sha256()
        with tempfile.TemporaryFile(dir=scratch) as copy:
            with reading_archive():
                for chunk in _unpacked_chunks(stream):
                    digest.update(chunk)
                    copy.write(chunk if copy.tell() else chunk.removeprefix(BOM_UTF8))
                    check_size(copy.tell(), "the unpacked file")
            copy.flush()
            content: Content = mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ) if copy.tell() else b""
        check_is_data(content)
        return cls(content, digest.hexdigest(), origin, published)

    @classmethod
    def _packed(cls, stream: IO[bytes], origin: str, published: str, scratch: Path | None) -> Self:
        copy = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115 - It lives as long as the file does.
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        file = cls(b"", digest_of(copy), origin, published, copy)
        weakref.finalize(file, copy.close)
        return file

    @classmethod
    def at(cls, path: Path, scratch: Path | None = None) -> Self:
        check_size(path.stat().st_size, "the file")
        with path.open("rb") as stream:
            return cls.unpacked(stream, path.name, scratch=scratch)

    @cached_property
    def text(self) -> Content:
        """The content in UTF-8, which is what the parsers take."""
        if self.archive:
            raise BadFile(f"the zip holds {len(_members(self.archive))} files, not one")
        return to_utf8(self.content)

    def stream(self) -> IO[bytes]:
        """Its bytes, or those of its zip where that holds several files, as `members_of` takes them."""
        return self.archive or io.BytesIO(self.content)


def release_pages(content: Content) -> None:
    """Give back the memory that reading it took. It stays on disk, and can be read again."""
    if isinstance(content, mmap.mmap):
        content.madvise(mmap.MADV_DONTNEED)


@contextmanager
def reading_archive() -> Iterator[None]:
    try:
        yield
    except _ARCHIVE_ERRORS as error:
        raise BadFile(f"the archive is corrupt or cut short ({error})") from error


def digest_of(stream: IO[bytes]) -> str:
    stream.seek(0)
    digest = hashlib.sha256()
    while chunk := stream.read(MEGABYTE):
        digest.update(chunk)
    return digest.hexdigest()


def packed_digest_of(stream: IO[bytes]) -> str:
    """A hash of the one file in a zip as it is compressed, or "" for anything else.

    It takes a tenth of the time of unpacking, and leaves out the dates, which change with each export.
    """
    members = _members(stream)
    if len(members) != 1:
        return ""
    [member] = members
    check_size(member.compress_size, "the zipped file")
    digest = hashlib.sha256()
    with reading_archive():
        for chunk in zips.compressed(stream, member):
            digest.update(chunk)
    return digest.hexdigest()


def members_of(stream: IO[bytes]) -> dict[str, Member]:
    """The files of a zip by name, unpacked as they are read. Anything else is one file, named ""."""
    members = _members(stream)
    with reading_archive():
        if not members:
            return {"": _opened(stream)}
        archive = zipfile.ZipFile(stream)
        return {member.filename: archive.open(member) for member in members}


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise BadFile(f"{what} is over the limit of {MAX_BYTES // MEGABYTE} MB")


def first_character(text: Content) -> bytes:
    """The first that is not blank, which tells JSON and XML from CSV. It is empty for a blank text."""
    found = re.search(rb"\S", text)
    return found[0] if found else b""


def check_is_data(content: Content) -> None:
    if not first_character(content):
        raise NoRows("the file is empty")
    if _HTML.match(content):
        raise BadFile("this is an HTML page, not a data file")
    if _CODE_FENCE.match(content):
        raise BadFile("the file begins with a Markdown code fence; remove it")
    if _COMMENT_ABOVE_JSON.match(content):
        raise BadFile("the file begins with a comment; remove it")


def to_utf8(content: Content) -> Content:
    """The opening lines tell the encoding: decoding a whole year to find out takes four times its size."""
    line_end = content.find(b"\n", MEGABYTE)
    opening = content[: line_end + line_end % 2] if line_end > 0 else content[:]  # Even, for UTF-16.
    # An XML declaration is not trusted: editors leave it as it was when they change the encoding.
    match = from_bytes(opening, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if match is None:
        raise BadFile("the file is not text in UTF-8, UTF-16 or Windows-1252")
    if match.encoding == "utf_8":
        return content[len(BOM_UTF8) :] if match.bom else content
    return content[:].decode(match.encoding, errors="replace").encode()


def _unpacked_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    inner = _opened(stream)  # It refuses a zip that is too large, locked or misshapen.
    if isinstance(inner, zipfile.ZipExtFile):
        [member] = _members(stream)
        if member.compress_type == zipfile.ZIP_DEFLATED:
            return zips.inflated(stream, member)
    return iter(partial(inner.read, MEGABYTE), b"")


def _opened(stream: IO[bytes]) -> Member:
    stream.seek(0)
    signature = stream.read(len(_XZ))
    stream.seek(0)
    if signature.startswith(_ZIP):
        return _only_member(stream)
    if signature.startswith(_GZIP):
        return gzip.GzipFile(fileobj=stream, mode="rb")
    return lzma.LZMAFile(stream) if signature == _XZ else stream


def _members(stream: IO[bytes]) -> list[zipfile.ZipInfo]:
    """The files in a zip. The list is empty for any other stream."""
    stream.seek(0)
    if stream.read(len(_ZIP)) != _ZIP:
        return []
    with reading_archive():
        archive = zipfile.ZipFile(stream)
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise BadFile("this is a spreadsheet workbook; save it as CSV")
    return [
        member
        for member in archive.infolist()
        if not member.is_dir() and not Path(member.filename).name.startswith(".")
    ]


def _only_member(stream: IO[bytes]) -> IO[bytes]:
    members = _members(stream)
    if len(members) != 1:
        raise BadFile(f"the zip holds {len(members)} files, not one")
    check_size(members[0].file_size, "the unzipped file")
    return zipfile.ZipFile(stream).open(members[0])
