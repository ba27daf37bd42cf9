"""Hand an export to a browser, or to standard output."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import suppress

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from kxsite.engine.formats import csv_writer, rdf_writer

MEDIA_TYPES = {extension: found.media_type for extension, found in rdf_writer.FORMATS.items()}
MEDIA_TYPES["csv"] = csv_writer.MEDIA_TYPE


def download(chunks: Iterable[str], stem: str, extension: str, media_type: str = "") -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{stem}.{extension}") or ""}
    return StreamingHttpResponse(chunks, media_type or MEDIA_TYPES[extension], headers=headers)


def add_format_option(parser: ArgumentParser, default: str, formats: Iterable[str] = MEDIA_TYPES) -> None:
    """The command gets an extension, whether that or the format's name was typed."""
    extensions = {found.name.replace("-", ""): extension for extension, found in rdf_writer.FORMATS.items()}

    def extension_of(typed: str) -> str:
        plain = typed.lower().replace("-", "").removeprefix(".")
        return extensions.get(plain, plain)

    description = f"the format, by its name or its extension (default: {default})"
    parser.add_argument("--format", type=extension_of, choices=list(formats), default=default, help=description)


def to_standard_output(chunks: Iterable[str]) -> None:
    """As UTF-8 and with the format's own line ends, whatever the terminal uses."""
    with suppress(BrokenPipeError):
        sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.buffer.flush()
