"""Which files are a key, or the parts of one, told from their names and how they start."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname

from rdfsearch.engine.keys import darwin_core
from rdfsearch.engine.parsers.detect import normalized

HEAD_BYTES = 8192
SDD, CLAVIS, DELTA, DARWIN_CORE = "SDD", "Clavis", "DELTA", "Darwin Core Archive"

_PROLOG = rb"\s*+(?:<[?!](?:--.*?--|[^>]*+)>\s*+)*+"
_SDD = re.compile(_PROLOG + rb"<(\w+:)?Datasets[\s>]", re.DOTALL)
_META = re.compile(_PROLOG + rb"<(\w+:)?archive[\s>]", re.DOTALL)
_EML = re.compile(_PROLOG + rb"<(\w+:)?eml[\s>]", re.DOTALL)
_DIRECTIVES = re.compile(rb"\s*+\*(SHO|COM|CHA|ITE|NUM|MAX|DAT|TAX|HEA|IMP|DEP|APP|INA|INP|LIS)[A-Z]*\s")
_TABLE_NAME = re.compile(r"(?i).*\.(txt|csv|tsv|tab)", re.DOTALL)


def format_of(data: bytes) -> str:
    """Of a key that is one file."""
    head = normalized(data[:HEAD_BYTES])
    if _SDD.match(head):
        return SDD
    is_clavis = head.lstrip().startswith(b"{") and all(b'"%b"' % name in data for name in (b"statements", b"taxa"))
    return CLAVIS if is_clavis and b'"@context"' not in head else ""


def may_be_part(name: str, data: bytes) -> bool:
    head = normalized(data[:HEAD_BYTES])
    return bool(_TABLE_NAME.fullmatch(name) or _DIRECTIVES.match(head) or _META.match(head) or _EML.match(head))


def keys_among(files: Mapping[str, bytes]) -> Iterator[tuple[str, list[str]]]:
    """The format and the files of each key that has several. They share a folder. Their starts are enough."""
    folders: dict[str, dict[str, bytes]] = defaultdict(dict)
    for name, data in files.items():
        folders[dirname(name)][name] = normalized(data[:HEAD_BYTES])
    for heads in folders.values():
        if directives := [name for name, head in heads.items() if _DIRECTIVES.match(head)]:
            yield DELTA, directives
        tables = {name: head for name, head in heads.items() if _TABLE_NAME.fullmatch(name) and name not in directives}
        about = [name for name, head in heads.items() if _EML.match(head)][:1]
        if meta := [name for name, head in heads.items() if basename(name).lower() == "meta.xml" and _META.match(head)]:
            yield DARWIN_CORE, [*meta, *about, *tables]
            continue
        terms = {name: _terms(head) for name, head in tables.items()}
        cores = [name for name in tables if darwin_core.is_core(terms[name])]
        if len(cores) == 1 and (extensions := [name for name in tables if darwin_core.is_extension(terms[name])]):
            yield DARWIN_CORE, [*cores, *about, *extensions]


def _terms(head: bytes) -> set[str]:
    return set(map(darwin_core.term_of, re.split(r"[\t,;]", head.partition(b"\n")[0].decode("latin-1"))))
