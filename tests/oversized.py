"""Small files that would cost far more than their size. As a program, it reads each under a memory and a CPU cap."""

import gzip
import io
import json
import multiprocessing
import resource
import struct
import sys
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path

import openpyxl
import psutil
from PIL import Image

from kxsite.engine.formats import images
from kxsite.engine.formats.archives import unpack
from kxsite.engine.formats.images import PhotoError, open_photo
from kxsite.engine.formats.report import Note
from mediaretrieval.engine import baps
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read

MIB = 2**20
MEMORY = 700 * MIB  # on top of what the imports have mapped
CPU_SECONDS = 8
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="{}">{}</rdf:RDF>'
SHEET = "xl/worksheets/sheet1.xml"
LONG_IRI = "http://example.org/" + "a" * 200_000


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method, compresslevel=9) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def nested_gzip(depth):
    return gzip.compress(nested_gzip(depth - 1)) if depth else b"<e:a> <e:b> <e:c> ."


def zip_of_many(count):
    """Its directory lists one file again and again."""
    data = zipped({"a": b""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    directory = data[start:end] * count
    return data[:start] + directory + struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, len(directory), start, 0)


def tar_header(kind, size):
    header = tarfile.TarInfo("a")
    header.type, header.size = kind, size
    return header.tobuf(tarfile.GNU_FORMAT)


def workbook(rows, after="", shared="", part=SHEET, method=zipfile.ZIP_DEFLATED):
    openpyxl.Workbook().save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist() if name != SHEET}
    parts = {name: text.replace(SHEET, part) for name, text in parts.items()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    strings = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", strings)
    parts["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{shared}</t></si></sst>"
    return zipped(parts | {part: f"<worksheet {space}><sheetData>{rows}</sheetData>{after}</worksheet>"}, method)


def understated(archive):
    """The last member claims to be small."""
    size = archive.rindex(b"PK\x01\x02") + 24
    return archive[:size] + struct.pack("<L", 1000) + archive[size + 4 :]


def png_header(width, height):
    Image.new("1", (1, 1)).save(file := io.BytesIO(), "PNG")
    data = file.getvalue()
    header = b"IHDR" + struct.pack(">LL", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">L", zlib.crc32(header)) + data[33:]


def entities():
    declared = "".join(f'<!ENTITY a{level + 1} "{f"&a{level};" * 10}">' for level in range(10))
    return f'<!DOCTYPE r [<!ENTITY a0 "ha">{declared}]>' + RDF.format("e:", "<e:T><e:p>&a10;</e:p></e:T>")


def chained_terms(count):
    context = {f"t{number}": f"t{number + 1}:a" for number in range(count)} | {f"t{count}": "http://example.org/"}
    return json.dumps({"@context": context, "@id": "e:a", "t0": "x"})


ROW = "<row><c><v>1</v></c></row>"
FILES = {
    "zeros.gz": lambda: gzip.compress(bytes(16 * MIB)) * 50,
    "zeros.zip.gz": lambda: gzip.compress(zipped({"a": gzip.compress(bytes(16 * MIB)) * 300})),
    "nested.gz": lambda: nested_gzip(50),
    "many.zip": lambda: zip_of_many(2_000_000),
    "long-name.tar": lambda: tar_header(tarfile.GNUTYPE_LONGNAME, 2**40) + bytes(1024),
    "chained-names.tar": lambda: tar_header(tarfile.GNUTYPE_LONGNAME, 0) * 5000,
    "entities.rdf": entities,
    "deep.rdf": lambda: RDF.format("e:", "<e:T><e:p>" * 5000 + "</e:p></e:T>" * 5000),
    "long-namespace.rdf": lambda: RDF.format(LONG_IRI, "<e:T/>" * 20_000),
    "deep.jsonld": lambda: '{"e:p":' * 300 + "1" + "}" * 300,
    "deeper.jsonld": lambda: '{"e:p":' * 50_000 + "1" + "}" * 50_000,
    "chained-terms.jsonld": lambda: chained_terms(50_000),
    "at-the-limits.jsonld": lambda: '{"e:p":' * 198 + chained_terms(500) + "}" * 198,
    "long-vocabulary.jsonld": lambda: json.dumps({"@context": {"@vocab": LONG_IRI}, "p": [1] * 20_000}),
    "deep.ttl": lambda: "<e:a> <e:p> " + "[ <e:p> " * 10_000 + "1" + "]" * 10_000 + ".",
    "unclosed.ttl": lambda: "<e:a> <e:p> " + "[ <e:p> (" * 10_000,
    "deep-triple-terms.ttl": lambda: "<e:a> <e:p> " + "<<( <e:a> <e:p> " * 20_000 + "1" + " )>>" * 20_000 + ".",
    "long-prefix.ttl": lambda: f"@prefix : <{LONG_IRI}> .\n" + "".join(f":a :b :{n} .\n" for n in range(20_000)),
    "commas.csv": lambda: b"a" + b"," * 20 * MIB,
    "empty-lines.csv": lambda: b"a,b" + b"\n" * 20 * MIB,
    "wide.csv": lambda: ",".join(f"c{n}" for n in range(200_000)) + "\n" + "1," * 200_000,
    "long-cell.csv": lambda: "name,text\nwren," + "a" * 10 * MIB,
    "padded.xlsx": lambda: workbook("<row/>" * 3_000_000, part="xl/worksheets/sheet1.bin"),
    "understated.xlsx": lambda: understated(workbook(" " * MIB)),
    "bzip2.xlsx": lambda: workbook(ROW * 3, method=zipfile.ZIP_BZIP2),
    "far-row.xlsx": lambda: workbook(ROW + '<row r="2000000000"><c><v>1</v></c></row>'),
    "far-column.xlsx": lambda: workbook("".join(f'<row><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 5000))),
    "merged.xlsx": lambda: workbook(
        ROW * 2 + "<row/>" * 20_000, f"""<mergeCells>{'<mergeCell ref="A1:A20000"/>' * 10_000}</mergeCells>"""
    ),
    "shared.xlsx": lambda: workbook('<row><c t="s"><v>0</v></c></row>' * 20_000, shared="é" * MIB),
    "huge.png": lambda: png_header(20_000, 20_000),
    "thin.png": lambda: png_header(1, 200_000_000),
    "query-huge.png": lambda: png_header(8000, 8000),
    "query-thin.png": lambda: png_header(1, 50_000_000),
    "deep.html": lambda: "<div>" * 30_000 + "<p>The text at the bottom is kept." + "</span>" * 30_000,
}


def outcome(path):
    """What whoever sent the file is told."""
    if path.suffix == ".html":
        return " ".join(block.text for block in baps.segment(path.read_bytes()).blocks)
    if path.suffix == ".png":
        try:
            return repr((open_photo if path.name.startswith("query") else images.decode)(path.read_bytes()))
        except (PhotoError, images.PictureError) as error:
            return str(error)
    told = []
    for member in unpack(path, path.name):
        if isinstance(member, Note):
            told.append(member.message)
        else:
            document = read(member.name, member.data, DEFAULT_BASE)
            told += [f"{len(document.triples)} statements", *(note.message for note in document.notes[:3])]
    return "; ".join(told)


def read_capped(path):
    memory = psutil.Process().memory_info().vms + MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    path.with_suffix(".told").write_text(outcome(path), encoding="utf-8")


def try_file(name):
    with tempfile.TemporaryDirectory() as folder:
        path, content = Path(folder, name), FILES[name]()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        del content
        reader = multiprocessing.get_context("fork").Process(target=read_capped, args=[path])
        reader.start()
        reader.join()
        told = path.with_suffix(".told")
        return f"ended with {reader.exitcode}" if reader.exitcode else told.read_text(encoding="utf-8")


if __name__ == "__main__":
    print(json.dumps({name: try_file(name) for name in sys.argv[1:] or FILES}, indent=1))
