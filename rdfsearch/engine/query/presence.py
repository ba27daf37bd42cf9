"""A flora's way of saying that a part is there or not: "stipules absent", "crest: present"."""

from collections.abc import Callable
from dataclasses import replace

from rdfsearch.engine.query.tokens import Tag, Token

_DENIES = {"present": False, "absent": True, "missing": True, "lacking": True}
_BETWEEN = (Tag.BE, Tag.COMMA, Tag.NEGATION, Tag.FILLER)
_MAX_BETWEEN = 3


def with_presence(sentence: list[Token], is_flag: Callable[[Token], bool]) -> list[Token]:
    """Makes "stipules absent" into "non stipules", and "stipules present" into "stipules"."""
    rewritten, at = [], 0
    while at < len(sentence):
        token, end = sentence[at], _end_of_state(sentence, at)
        if end and is_flag(token):
            denials = sum(each.tag == Tag.NEGATION for each in sentence[at + 1 : end]) + _DENIES[sentence[end].word]
            rewritten += [Token("non", token.start, token.start, Tag.NEGATION)] * (denials % 2)
            token, at = replace(token, end=sentence[end].end, tag=Tag.NOUN), end
        rewritten.append(token)
        at += 1
    return rewritten


def _end_of_state(sentence: list[Token], at: int) -> int | None:
    """Where the word is that says so of this token. In "wings, lacking spots", it is said of the next."""
    for end, token in enumerate(sentence[at + 1 : at + 2 + _MAX_BETWEEN], at + 1):
        if token.word in _DENIES:
            has_object = any(
                each.tag in (Tag.NOUN, Tag.ADJECTIVE, Tag.DETERMINER) for each in sentence[end + 1 : end + 2]
            )
            return None if has_object and (end > at + 1 or token.word in ("missing", "lacking")) else end
        if token.tag not in _BETWEEN:
            return None
    return None
