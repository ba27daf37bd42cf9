"""What a query asks for and what it rules out. Every text is a valid query."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from kxsite.engine.text.words import CLAUSE_END, STOP_WORDS, folded, words

MAX_QUERY_LENGTH = 2000  # characters, in every kind of search

NEGATIONS = frozenset("arent doesnt except excluding isnt neither no nor not without".split())
LISTING_NEGATIONS = frozenset(["without", "except", "excluding"])  # "without spots and stripes" denies both
MAX_SCOPE_LENGTH = 12  # words; bounds what one "not" can take from a text that has no punctuation
_OF_PREDICATES = frozenset("arent doesnt isnt not".split())
_ALTERNATIVES = frozenset(["or", "nor"])
_CONJUNCTIONS = frozenset("and but that which while who with".split())
_PREPOSITIONS = frozenset("above at behind beside by from in inside near next on outside over under".split())
_QUOTES = str.maketrans(dict.fromkeys("“”„«»＂", '"') | {"−": "-"})
_UNPRINTABLE = re.compile(r"[\x00-\x08\ud800-\udfff]")
# A minus counts only at the start of a word and before a letter: "black-headed", "a - b" and "-5" are plain text.
# A quotation mark that follows a letter or digit opens nothing: it means inches, or is a stray.
_MINUS = r'(?P<minus>(?<![^\s,;(])-(?=[^\W\d_]|"))'
_TOKEN = re.compile(_MINUS + r'?(?:(?<!\w)"(?P<phrase>[^"]*)"|(?P<plain>[^\s",;]+[,;]?|[,;]))')
_MAY_NEGATE = re.compile(r"(?i)\b(?:no[rt]?|neither|without|except|excluding|(?:are|does|is)n['’]?t)\b")


@dataclass(frozen=True)
class Query:
    wanted: str = ""  # the text as typed, less what it rules out: fit for an encoder, which would ignore a "not"
    phrases: tuple[str, ...] = ()  # folded; a result has each, word for word
    unwanted: tuple[str, ...] = ()  # folded; a result has none


@dataclass(frozen=True)
class SplitDescription:
    """A description, parted so that "a stork without a nest" does not count as having a nest."""

    affirmed: str
    denied: str = ""

    @classmethod
    def of(cls, description: str) -> "SplitDescription":
        if not _MAY_NEGATE.search(description):
            return cls(description)
        kept, denied = _split([_QueryToken(piece) for piece in description.split()])
        return cls(_joined(kept), ", ".join(denied))


@dataclass(frozen=True)
class _QueryToken:
    text: str
    minus: bool = False
    quoted: bool = False

    @cached_property
    def word(self) -> str:
        """What the token is to the grammar. Quoting a word takes that away."""
        return "" if self.quoted or self.minus else folded(self.text)

    @property
    def ends_clause(self) -> bool:
        return not self.quoted and bool(CLAUSE_END.fullmatch(self.text[-1:]))

    @property
    def is_subject(self) -> bool:
        return bool(words(self.text)) and self.word not in STOP_WORDS and self.word not in _PREPOSITIONS


def parse(text: str, negations: bool = True) -> Query:
    """Without `negations`, "not" and "without" are words like any other, and only a minus rules anything out."""
    kept, unwanted = _split(_tokens(text), negations)
    return Query(_joined(kept), _distinct(token.text for token in kept if token.quoted), _distinct(unwanted))


def _tokens(text: str) -> list[_QueryToken]:
    return [
        _QueryToken(match["plain"] or match["phrase"], bool(match["minus"]), not match["plain"])
        for match in _TOKEN.finditer(_UNPRINTABLE.sub(" ", text).translate(_QUOTES))
    ]


def _split(tokens: list[_QueryToken], negations: bool = True) -> tuple[list[_QueryToken], list[str]]:
    kept, unwanted = [], []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        scope = _scope(tokens, position) if negations else []
        if token.minus:
            unwanted.append(token.text)
        elif scope:
            unwanted += _alternatives(scope, token.word)
            kept.append(_QueryToken(","))  # the words on either side were never neighbours
        else:
            kept.append(token)
        position += 1 + len(scope)
    return kept, unwanted


def _scope(tokens: list[_QueryToken], position: int) -> list[_QueryToken]:
    """The tokens that this one denies, if it is a negation.

    "Not active by day" denies the whole clause. "Without a saddle in a field" denies the saddle, but not the field.
    """
    negation = tokens[position].word
    if negation not in NEGATIONS or tokens[position].ends_clause:
        return []
    separators = _separators(negation)
    resuming = (_CONJUNCTIONS if negation in _OF_PREDICATES else _CONJUNCTIONS | _PREPOSITIONS) - separators
    scope: list[_QueryToken] = []
    has_subject = False
    for token in tokens[position + 1 : position + 1 + MAX_SCOPE_LENGTH]:
        if token.minus or token.word in NEGATIONS - separators or (has_subject and token.word in resuming):
            break
        scope.append(token)
        has_subject = token.word not in separators and (has_subject or token.is_subject)
        if token.ends_clause:
            break
    numbered = negation == "no" and bool(scope) and scope[0].word[:1].isdigit()  # "Study No 5"
    return scope if any(token.is_subject for token in scope) and not numbered else []


def _separators(negation: str) -> frozenset[str]:
    """The words that join denied things. "Without cars and people" has two, but "no tail and long legs" has one."""
    return _ALTERNATIVES | {"and"} if negation in LISTING_NEGATIONS else _ALTERNATIVES


def _alternatives(scope: list[_QueryToken], negation: str) -> list[str]:
    groups: list[list[str]] = [[]]
    for token in scope:
        if token.word in _separators(negation):
            groups.append([])
        elif groups[-1] or token.is_subject:
            groups[-1].append(token.text)
    return [" ".join(group) for group in groups if group]


def _joined(tokens: list[_QueryToken]) -> str:
    return re.sub(r"(?: ?,)+", ",", " ".join(piece for token in tokens for piece in token.text.split())).strip(" ,;")


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(folded, texts))))
