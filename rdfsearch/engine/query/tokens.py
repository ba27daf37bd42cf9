"""A sentence as tokens, each with its part of speech."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from kxsite.engine.text import wordnet
from kxsite.engine.text.query import NEGATIONS
from kxsite.engine.text.words import folded
from rdfsearch.engine.query.amounts import Amount
from rdfsearch.engine.query.dimensions import GRADES

MAX_NAME_TOKENS = 7


class Tag(Enum):
    NOUN, ADJECTIVE, VERB, AMOUNT = auto(), auto(), auto(), auto()
    DETERMINER, POSSESSIVE, PRONOUN, RELATIVE, PREPOSITION = auto(), auto(), auto(), auto(), auto()
    BE, HAVE, AUXILIARY, NEGATION, AND, OR, FILLER = auto(), auto(), auto(), auto(), auto(), auto(), auto()
    COMMA, STOP = auto(), auto()


CONTENT = frozenset([Tag.NOUN, Tag.ADJECTIVE, Tag.VERB, Tag.AMOUNT])
_CLOSED_CLASSES = {
    Tag.DETERMINER: "a an the this these those some any all each every both either another such",
    Tag.POSSESSIVE: "its his her their whose my our your",
    Tag.PRONOUN: "i it he she they we you me him them there itself one ones something anything everything "
    "ive im theyre",
    Tag.RELATIVE: "that which who whom what where when how why if whether while whereas because although though thats",
    Tag.PREPOSITION: "about above across after against along among around as at before behind below beneath beside "
    "between by down during for from in inside into like near next of off on onto out outside over than through "
    "throughout to toward towards under underneath until up upon within",
    Tag.BE: "is are was were be been being am looks looked seems seemed appears appeared",
    Tag.HAVE: "has have had having with",
    Tag.AUXILIARY: "can could do does did will would may might must should shall able",
    Tag.NEGATION: "non lacks lacking lacked unable wasnt werent hasnt havent hadnt aint",  # and those below
    Tag.AND: "and but plus yet",
    Tag.OR: "or nor",
    Tag.FILLER: "very quite rather fairly pretty really mostly mainly largely slightly somewhat almost entirely "
    "completely totally also too just only even still then so well much maybe perhaps probably possibly actually "
    "definitely usually often sometimes always think thought believe guess please "
    "particular particularly primarily predominantly nearly kinda",
}
_DENYING_VERBS = frozenset("never cannot cant couldnt dont doesnt didnt wont wouldnt shouldnt".split())
_TAGS = dict.fromkeys(NEGATIONS | _DENYING_VERBS, Tag.NEGATION)
_TAGS |= {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.split()}
# As the first words of a request, these say nothing of the thing.
_REQUESTS = frozenset("give show tell name list find looking want saw seen spotted found noticed heard".split())
_BEFORE_VERBS = (Tag.RELATIVE, Tag.PRONOUN, Tag.NOUN, Tag.AND, Tag.COMMA, Tag.NEGATION)
# Unlike `words.spans`, this keeps a run of Chinese or Japanese characters as one word.
_WORD = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+(?:['’][^\W_]+)*"
# A full stop after an initial or an abbreviation, as in "St. Louis", ends nothing.
_TOKEN = re.compile(
    rf"(?P<word>{_WORD})|(?P<minus>(?<![^\s,;(])[-−](?=[^\W\d_]|\"))|(?P<mark>[,;:()!?/&]|(?<!\b\w)(?<!\b[A-Z][a-z])\.(?!\w)|\n)"
)
_MARKS = {"/": Tag.OR, "&": Tag.AND, **dict.fromkeys(".!?\n", Tag.STOP)}
_QUOTED = re.compile(r'(?<!\w)["“][^"“”]*["”]')


@dataclass(frozen=True)
class Token:
    word: str  # folded; several words for a name
    start: int
    end: int
    tag: Tag
    is_hyphenated: bool = False  # to the token before it
    is_capitalised: bool = False  # and not the first of the text
    amount: Amount | None = None


def word_spans(text: str) -> list[tuple[str, int, int]]:
    return [(word, *match.span()) for match in re.finditer(_WORD, text) if (word := folded(match[0]))]


def is_function_word(word: str) -> bool:
    return word in _TAGS


def tokens(text: str, amounts: Iterable[Amount], is_name: Callable[[list[str]], bool]) -> list[Token]:
    """A run of words that `is_name` knows becomes one token."""
    found = [
        Token(folded(text[each.start : each.end]), each.start, each.end, Tag.AMOUNT, amount=each) for each in amounts
    ]
    blanked = list(text)
    for token in found:
        blanked[token.start : token.end] = " " * (token.end - token.start)
    quoted = [range(*match.span()) for match in _QUOTED.finditer(text)]
    for match in _TOKEN.finditer("".join(blanked)):
        start, word = match.start(), folded(match[0])
        if match["minus"] or match["mark"]:
            tag = Tag.NEGATION if match["minus"] else _MARKS.get(match[0], Tag.COMMA)
            found.append(Token("-" if match["minus"] else "", start, match.end(), tag))
        elif word:
            word = folded(match[0][:-2]) if word not in _TAGS and match[0][-2:-1] in ("'", "’") else word
            tag = Tag.NOUN if any(start in span for span in quoted) else _TAGS.get(word, Tag.NOUN)
            is_hyphenated = start > 1 and text[start - 1] == "-" and text[start - 2].isalnum()
            found.append(Token(word, start, match.end(), tag, is_hyphenated, start > 0 and match[0][0].isupper()))
    return _tagged(_with_names(sorted(found, key=lambda token: token.start), is_name))


def _with_names(found: list[Token], is_name: Callable[[list[str]], bool]) -> list[Token]:
    joined, at = [], 0
    while at < len(found):
        run = found[at : at + MAX_NAME_TOKENS]
        run = run[
            : next(
                (end for end, token in enumerate(run) if not token.word.strip("-") or token.tag == Tag.NEGATION), None
            )
        ]
        while run[1:] and not (run[0].tag == run[-1].tag == Tag.NOUN and is_name([token.word for token in run])):
            run.pop()
        word = " ".join(token.word for token in run)
        joined.append(replace(run[0], word=word, end=run[-1].end) if run[1:] else found[at])
        at += len(run) or 1
    return joined


def _tagged(found: list[Token]) -> list[Token]:
    """Tells adjectives and verbs from nouns, by WordNet's counts and the word before."""
    tagged: list[Token] = []
    for at, token in enumerate(found):
        before = next((each for each in reversed(tagged) if each.tag != Tag.FILLER), None)
        after = found[at + 1] if at + 1 < len(found) else None
        if token.word == "no" and after and after.amount and after.amount.is_bare:  # "Study No 5"
            token = replace(token, tag=Tag.NOUN)
        elif token.word == "like" and token.is_hyphenated:
            token = replace(token, tag=Tag.FILLER)
        elif token.word == "its" and after and after.tag in (Tag.DETERMINER, Tag.NEGATION, Tag.FILLER):
            token = replace(token, tag=Tag.BE)
        elif token.word in _REQUESTS and _opens_request(tagged, after):
            token = replace(token, tag=Tag.FILLER)
        elif token.tag == Tag.NOUN:
            token = replace(token, tag=_open_class(token, before, after))
        tagged.append(token)
    return tagged


def _opens_request(earlier: list[Token], after: Token | None) -> bool:
    opens = all(token.tag in (Tag.PRONOUN, Tag.BE, Tag.FILLER, Tag.HAVE, Tag.AUXILIARY) for token in earlier)
    return opens and after is not None and (after.tag in (Tag.DETERMINER, Tag.PRONOUN) or after.word == "for")


def _open_class(token: Token, before: Token | None, after: Token | None) -> Tag:
    noun, adjective, verb = _commonness(token.word.rpartition(" ")[2])
    is_adjective = token.word in GRADES or adjective >= max(noun, 0.01)
    if verb and " " not in token.word and not token.is_hyphenated:
        if _must_be_verb(before) or (before and before.word == "to" and verb >= noun):
            return Tag.VERB
        has_object = after is not None and after.tag in (*CONTENT, Tag.DETERMINER, Tag.PREPOSITION)
        if before is None:
            is_verb = has_object and verb >= noun and not token.word.endswith("ed")
        else:
            is_verb = before.tag in _BEFORE_VERBS and (verb >= noun or (before.word == "that" and has_object))
        if is_verb and not is_adjective:
            return Tag.VERB
    modifies = after is not None and after.tag == Tag.NOUN
    is_derived = token.word.endswith(("ed", "ish", "less")) or (token.word.endswith("y") and modifies)
    return Tag.ADJECTIVE if is_adjective or (is_derived and noun < 0.5) else Tag.NOUN


def _must_be_verb(before: Token | None) -> bool:
    return before is not None and (before.tag == Tag.AUXILIARY or before.word in _DENYING_VERBS)


@lru_cache(8192)
def _commonness(word: str) -> tuple[float, float, float]:
    """Of a word as a noun, an adjective and a verb. Any colour's name is an adjective, though oranges are commoner."""
    lexicon, weights = wordnet.load(), dict.fromkeys("navr", 0.0)
    for synset, weight in lexicon.all_senses(word).items():
        part = lexicon.parts[synset]
        weights[part] += 2.0 if part == "a" and lexicon.is_under(synset, "chromatic", "achromatic") else weight
    return weights["n"], weights["a"], weights["v"]
