"""What a query asks for and what it rules out. Every text is a valid query."""

import re
from dataclasses import dataclass

from kxsite.language.words import CLAUSE_END, STOP_WORDS, folded, words

NEGATIONS = frozenset("arent doesnt except excluding isnt neither no nor not without".split())
# "Without a nest or eggs" rules out two things. "Without a saddle in a field" rules out one, and asks for the field.
_ALTERNATIVES = frozenset(["or", "nor"])
_RESUMING = frozenset(
    "above and at behind beside but by from in inside near next on outside over that under which while who with".split()
)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»＂", '"') | {"−": "-"})
# A minus counts only at the start of a word and before a letter: "black-headed", "a - b" and "-5" are plain text.
_TOKEN = re.compile(
    rf'(?P<minus>(?<![^\s,;(])-(?=[^\W\d_]|"))?(?:"(?P<phrase>[^"]*)"|(?P<end>{CLAUSE_END.pattern})|[^\s",;()]+)'
)
_MAY_NEGATE = re.compile(r"(?i)\b(?:no[rt]?|neither|without|except|excluding)\b|n['’]?t\b")


@dataclass(frozen=True)
class Query:
    wanted: str = ""  # the text as typed, less what it rules out: fit for an encoder, which would ignore a "not"
    phrases: tuple[str, ...] = ()  # folded; a result has each, word for word
    unwanted: tuple[str, ...] = ()  # folded; a result has none


@dataclass(frozen=True)
class _Token:
    text: str
    minus: bool
    quoted: bool

    @property
    def word(self) -> str:
        """What the token is to the grammar. Quoting a word takes that away."""
        return "" if self.quoted or self.minus else folded(self.text)

    @property
    def ends_clause(self) -> bool:
        return not self.quoted and bool(CLAUSE_END.fullmatch(self.text[-1]))


def parse(text: str) -> Query:
    tokens = [
        _Token(
            match[0].removeprefix(match["minus"] or "").strip('"') or " ", bool(match["minus"]), bool(match["phrase"])
        )
        for match in _TOKEN.finditer(text.translate(_QUOTES))
    ]
    kept, unwanted = _split(tokens)
    return Query(
        wanted=" ".join(token.text for token in kept).replace(" ,", ",").strip(" ,;"),
        phrases=tuple(dict.fromkeys(phrase for token in kept if token.quoted and (phrase := folded(token.text)))),
        unwanted=tuple(dict.fromkeys(filter(None, map(folded, unwanted)))),
    )


def affirmed(description: str) -> str:
    """A description less what it denies, so that "a stork without a nest" does not count as having a nest."""
    if not _MAY_NEGATE.search(description):
        return description
    tokens = [_Token(piece, minus=False, quoted=False) for piece in description.split()]
    return " ".join(token.text for token in _split(tokens)[0])


def _split(tokens: list[_Token]) -> tuple[list[_Token], list[str]]:
    kept, unwanted = [], []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        scope = _scope(tokens, position)
        if token.minus:
            unwanted.append(token.text)
        elif scope:
            unwanted += _alternatives(scope)
            kept.append(_Token(",", minus=False, quoted=False))  # the words on either side were never neighbours
        else:
            kept.append(token)
        position += 1 + len(scope)
    return kept, unwanted


def _scope(tokens: list[_Token], position: int) -> list[_Token]:
    """The tokens that this one denies, if it is a negation: "not in flight" takes its first preposition along."""
    if tokens[position].word not in NEGATIONS or tokens[position].ends_clause:
        return []
    scope: list[_Token] = []
    has_subject = False
    for following in range(position + 1, len(tokens)):
        token = tokens[following]
        if token.minus or token.word in NEGATIONS - _ALTERNATIVES or (has_subject and token.word in _RESUMING):
            break
        scope.append(token)
        has_subject = token.word not in _ALTERNATIVES and (has_subject or _is_subject(token))
        if token.ends_clause:
            break
    numbered = tokens[position].word == "no" and bool(scope) and scope[0].word[:1].isdigit()  # "Study No 5"
    return scope if any(map(_is_subject, scope)) and not numbered else []


def _is_subject(token: _Token) -> bool:
    return bool(words(token.text)) and token.word not in STOP_WORDS | _RESUMING


def _alternatives(scope: list[_Token]) -> list[str]:
    groups: list[list[str]] = [[]]
    for token in scope:
        if token.word in _ALTERNATIVES:
            groups.append([])
        elif groups[-1] or _is_subject(token):
            groups[-1].append(token.text)
    return [" ".join(group) for group in groups]
