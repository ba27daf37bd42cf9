"""What tells scientific names, and the headings over them and over common names."""

import re

# Headings, folded.
SCIENTIFIC_HEADING = "(scientific|latin|botanical|binomial|taxon) ?name( (?!auth|id).*)?|binomial|taxon"
_FOREIGN_SCIENTIFIC = (
    "(wissenschaftlicher|wiss|lateinischer|lat|botanischer) (art)?name|nom (scientifique|latin|botanique)"
    "|(nombre|nome) (cientifico|scientifico|latino)|(wetenschappelijke|latijnse) naam"
)
TAXON_HEADING = (
    f"{SCIENTIFIC_HEADING}|{_FOREIGN_SCIENTIFIC}|taxa|latin|scientific|sci name|(acc(epted)? )?species( name| latin)?"
    "|spp?|art(en|name)?|especes?|especies?|specie|soort"
)
_LANGUAGE = "english|german|french|spanish|italian|dutch|portuguese|welsh|swedish|danish|norwegian|deutsch|francais"
COMMON_HEADING = (
    f"(common|vernacular|trivial|local|popular|folk|{_LANGUAGE})( (common )?names?)?( [a-z]{{2}}| ({_LANGUAGE}))?"
    f"|(name|species) (common|{_LANGUAGE}|en|de|fr|es)|(deutscher|dt|englischer) (art)?name|trivialname|volksname"
    "|noms? (communs?|vernaculaires?|francais|anglais)|(nombre|nome) (comune?|comum|vulgar|volgare|popular)"
    "|nederlandse naam"
)

_BINOMIAL = re.compile(
    r"(?:[A-Z]\. ?|[A-Z][a-zë]{2,}[ _])(?:[x×] ?)?"
    r"(?:[a-zë-]{2,}(?:a|us|um|is|i|ae|ens|ans|oides|ense|ale|are|stre|[eio]x|o|ceps|pes|[a-z]color|fer|ger)|spp?\.?)"
    r"(?:[ _](?:\(?[A-Z].*|(?:subsp|ssp|var|f|agg)\..*|[a-z]+(?:a|us|um|is|i|ae)))?"
)
# English that ends as Latin does.
_ENGLISH = re.compile(
    r".*[ _](area|data|status|radius|index|apex|sex|ratio|stigma|corolla|lamina|scale|photo|info)\b.*"
)


def is_binomial(text: str) -> bool:
    """A guess from the endings, which holds for most of a column's names and not for each."""
    return len(text) < 200 and _BINOMIAL.fullmatch(text) is not None and not _ENGLISH.fullmatch(text)
