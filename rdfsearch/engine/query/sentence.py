"""Everything that is understood of what a visitor typed."""

from dataclasses import dataclass, field, replace

from kxsite.engine.text import query as text_query
from kxsite.engine.text import wordnet
from kxsite.engine.text.query import parse
from kxsite.engine.text.words import STOP_WORDS, words
from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.amounts import amounts
from rdfsearch.engine.query.lookup import MAX_CLUES
from rdfsearch.engine.query.spelling import corrected, is_known
from rdfsearch.engine.query.tokens import Mention, WordToken, tokens, without
from rdfsearch.engine.query.traits import traits

Span = tuple[int, int]


@dataclass(frozen=True)
class Sentence:
    text: str = ""  # with typos corrected
    corrections: list[tuple[str, str]] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    rest: str = ""  # the text without the words that became clues
    wanted: str = ""  # the text without what it denies: encoders would ignore a "not"
    keywords: str = ""  # of the rest, what it asks for, with the dictionary forms of words that the data lacks
    unwanted: str = ""  # of the rest, what it denies
    makes_sense: bool = False  # whether any word is in the data or in English


def understand(index: DatasetIndex, typed: str, correct: bool = True) -> Sentence:
    if not typed.strip():
        return Sentence()
    lexicon = wordnet.load()
    is_name = len(index.texts.called(typed)) > 0
    text, corrections = corrected(index.texts, lexicon, typed) if correct and not is_name else (typed, [])
    if len(index.texts.called(text)):
        return Sentence(text, corrections, rest=text, wanted=text, keywords=text, makes_sense=True)
    sentence = tokens(text)
    measured = amounts(index.features, text, sentence)
    spans = [(mention.start, mention.end) for mention in measured]
    denials = text_query.denials(_blanked(text, spans))
    named = traits(index, lexicon, [token for token in sentence if not _within(token.start, spans)])
    clues = []
    for mention in named:
        denial = _denial_of(mention, denials, sentence)
        clues.append((mention.start, replace(mention.clue, absent=denial is not None)))
        spans += [(mention.start, mention.end), *([denial] if denial else [])]
    clues += [(mention.start, mention.clue) for mention in measured]
    rest = _tidied(without(text, spans)) if spans else text
    query = parse(rest)
    content = [word for word in words(query.wanted) if word not in STOP_WORDS]
    forms = [form for word in content if not is_known(index.texts, word) for form in lexicon.lemmas(word)[:1]]
    return Sentence(
        text=text,
        corrections=corrections,
        clues=list(dict.fromkeys(clue for _, clue in sorted(clues, key=lambda found: found[0])))[:MAX_CLUES],
        rest=rest,
        wanted=parse(text).wanted,
        keywords=" ".join([query.wanted, *forms]),
        unwanted=" ".join(query.unwanted),
        makes_sense=bool(clues or forms) or any(is_known(index.texts, word) for word in content),
    )


def _denial_of(mention: Mention, denials: list[Span], sentence: list[WordToken]) -> Span | None:
    before = [token for token in sentence if token.end <= mention.start][-1:]
    if before and before[0].word == "non":
        return before[0].start, mention.end
    return next((span for span in denials if _within(mention.end - 1, [span])), None)


def _within(position: int, spans: list[Span]) -> bool:
    return any(start <= position < end for start, end in spans)


def _blanked(text: str, spans: list[Span]) -> str:
    """Commas in place of the amounts, which neither belong to a denial nor begin one ("no more than 5 kg")."""
    for start, end in spans:
        text = text[:start] + "," * (end - start) + text[end:]
    return text


def _tidied(rest: str) -> str:
    """Without the small words that the clues leave dangling."""
    clauses = []
    for clause in rest.split(","):
        pieces = clause.split()
        while pieces and set(words(pieces[-1])) <= STOP_WORDS:
            pieces.pop()
        clauses.append(" ".join(pieces))
    return ", ".join(filter(None, clauses))
