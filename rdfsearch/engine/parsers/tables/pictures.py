"""Cells that name pictures, and the headings over them and over their credits."""

import re

# Headings, folded.
_PICTURE = (
    "(image|picture|pic|photo|photograph|thumbnail|img|illustration|depiction"
    "|bild|bilder|abbildung|foto|fotografia|imagen|imagem|immagine|afbeelding)s?"
)
_OF_PICTURE = f"(({_PICTURE}|media) ?)?"
_NUMBERED = rf"( (de la |of (the )?)?{_PICTURE})?( ?\d+)?"
HEADING = rf"(\w+ )?{_PICTURE}( ?(file|name|path|url|link|datei)s?)*( ?\d+)?|associated media"
RELATED_HEADING = f"(.* )?{_PICTURE}( .*)?"
CREDIT_HEADING = (
    rf"({_OF_PICTURE}(credits?|photographers?|illustrator|copyright( holder| owner)?|rights ?holder|attribution"
    rf"|fotograf(in|o)?|photographe|urheber|bildnachweis|creditos?)|{_PICTURE} ?(by|author|autor|creator|source|quelle)"
    rf"|(auteur|autor|author|source) (de la |of (the )?)?{_PICTURE}){_NUMBERED}"
)
LICENCE_HEADING = rf"{_OF_PICTURE}(licen[cs]es?|lizenz|licencia|licenza|licentie|rights)( url)?{_NUMBERED}"

ADDRESS = re.compile(r"(?i)https?://\S.*", re.DOTALL)
_EXTENSION = r"\.(?:jpe?g|png|gif|webp|avif|tiff?|bmp|hei[cf])"
_ENDING = re.compile(rf"(?i)[^\s.]{_EXTENSION}(\?\S*)?[;,|]?$")
# An address may hold any separator, and a file's name a comma or a space.
_BETWEEN_ADDRESSES = re.compile(r"(?i)[;,|\s](?=https?://)")
_AFTER_NAME = re.compile(rf"(?i)({_EXTENSION})[,\s]\s*(?=\S)")


def has_extension(cell: str) -> bool:
    return _ENDING.search(cell) is not None


def named_in(cell: str) -> list[str]:
    """The web addresses and the files' names in a cell, as they are written."""
    names = []
    for part in _BETWEEN_ADDRESSES.split(cell):
        if ADDRESS.fullmatch(part):
            names += re.split(r"[;|]\s|\n", part)
        else:
            names += re.split(r"[;|\n]", _AFTER_NAME.sub(r"\1;", part) if has_extension(part.strip()) else part)
    return [name for part in names if (name := part.strip(";,| \t"))]
