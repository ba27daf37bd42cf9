"""The files of one upload, each given to its reader: as a picture, as a key or a part of one, or as RDF or a table."""

import re
from collections.abc import Callable, Iterable, Iterator
from posixpath import basename, dirname

from kxsite.engine.formats import image_fields
from kxsite.engine.formats.archives import Member
from kxsite.engine.formats.images import PictureError, open_header
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.text import decoded
from rdfsearch.engine.graph import pictures
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.keys import detect
from rdfsearch.engine.keys.conversion import add, convert
from rdfsearch.engine.keys.darwin_core import read_darwin_core
from rdfsearch.engine.keys.delta import read_delta
from rdfsearch.engine.keys.guides import row_statements
from rdfsearch.engine.keys.model import Key
from rdfsearch.engine.keys.sdd import read_sdd
from rdfsearch.engine.parsers.document import ParsedFile, read, valid_base
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.tables.pictures import has_extension
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.engine.parsers.tables.subjects import namespace_of

KeepPicture = Callable[[bytes], object]  # which may raise PictureError
_PICTURE_START = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|....ftyp(hei|mif|avif)", re.DOTALL)


class UploadReader:
    def __init__(self, base: str, source: SourceTables, keep_picture: KeepPicture = lambda _: None) -> None:
        self.base, self.source, self.keep_picture = base, source, keep_picture

    def documents(self, members: Iterable[Member | Note]) -> Iterator[tuple[float, ParsedFile | Note]]:
        """Each with the share of the upload that has been read."""
        waiting: list[Member] = []  # until the files beside them are known
        position = 0.0
        for member in members:
            if isinstance(member, Note):
                yield position, member
            elif detect.may_be_part(member.name, member.data):
                waiting.append(member)
            else:
                position, document = member.position, self._read(member)
                del member  # the bytes of a large file need not outlive their reading
                yield position, document
        files = {member.name: member.data for member in waiting}
        for format_name, names in list(detect.keys_among(files)):
            if not any(map(self.source.had_table, names)) or format_name == detect.DELTA:
                parts = {name: files.pop(name) for name in names}
                yield position, self._key(dirname(names[0]) or names[0], format_name, parts)
        waiting = [member for member in reversed(waiting) if member.name in files]
        del files
        while waiting:
            yield max(position, waiting[-1].position), self._read(waiting.pop())
        if rows := [statement for guide in self.source.guides for statement in row_statements(guide)]:
            yield 1.0, document_of(rows)

    def _read(self, member: Member) -> ParsedFile:
        name, data = member.name, member.data
        if _PICTURE_START.match(data) or has_extension(name):
            notes = Notes(name)
            return document_of(self._picture(name, data, notes), notes, "Picture")
        if format_name := detect.format_of(data):
            return self._key(name, format_name, {name: data})
        return read(name, data, self.base, self.source)

    def _picture(self, name: str, data: bytes, notes: Notes) -> list[Statement]:
        try:
            fields = image_fields.fields_of(open_header(data))
            self.keep_picture(data)
        except PictureError as error:
            notes.skipped(str(error))
            return []
        return pictures.uploaded(name, data, image_fields.credit_in(fields), image_fields.licence_in(fields))

    def _key(self, title: str, format_name: str, parts: dict[str, bytes]) -> ParsedFile:
        statements, notes, previews = Statements(), Notes(title), []
        files = {name: (data, Notes(name)) for name, data in parts.items()}
        try:
            base = namespace_of(valid_base(self.base))
            for number, key in enumerate(_keys(format_name, files) or [Key()], 1):
                place = f"{title}, key {number}" if number > 1 else title
                previews.append(convert(key, place, base, self.source, statements, notes))
                for name, data in key.files.items():
                    add(statements, self._picture(name, data, notes))
        except Unreadable as error:
            notes.skipped(str(error))
        for _, part in files.values():
            notes.include(part)
        return ParsedFile.of(statements, notes, format_name, previews)


def document_of(said: Iterable[Statement], notes: Notes | None = None, format_name: str = "") -> ParsedFile:
    add(statements := Statements(), said)
    return ParsedFile.of(statements, notes or Notes(""), format_name)


def _keys(format_name: str, files: dict[str, tuple[bytes, Notes]]) -> list[Key]:
    if format_name == detect.DELTA:
        return [read_delta([(decoded(data), notes) for data, notes in files.values()])]
    if format_name == detect.DARWIN_CORE:
        return [read_darwin_core({basename(name): file for name, file in files.items()})]
    ((data, notes),) = files.values()
    if format_name == detect.SDD:
        return read_sdd(data, notes)
    from rdfsearch.engine.keys.clavis import read_clavis  # pydantic would slow down every other import

    return [read_clavis(decoded(data), notes)]
