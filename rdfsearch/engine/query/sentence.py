"""Everything that is understood of what a visitor typed: parse it, then ground each phrase in the dataset."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from kxsite.engine.text import wordnet
from kxsite.engine.text.words import words
from rdfsearch.engine.features.clues import Clue, Measure, Trait, contradicts
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.amounts import amounts
from rdfsearch.engine.query.candidates import share_of_kind
from rdfsearch.engine.query.facet_names import named_by
from rdfsearch.engine.query.grammar import Phrase, parse
from rdfsearch.engine.query.lookup import MAX_CLUES
from rdfsearch.engine.query.measures import MeasureReader
from rdfsearch.engine.query.mentions import Findings, Mention, Superlative, Unused
from rdfsearch.engine.query.presence import with_presence
from rdfsearch.engine.query.spelling import corrected, is_english_word, is_known
from rdfsearch.engine.query.synonyms import is_part
from rdfsearch.engine.query.tokens import Tag, Token, tokens
from rdfsearch.engine.query.values import ground_kinds, ground_values

WORDS = "w"  # followed by a position, it drops the other words up to there


@dataclass(frozen=True)
class Sentence:
    text: str = ""  # with typos corrected
    corrections: list[tuple[str, str]] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    superlative: Superlative | None = None
    rest: str = ""  # the phrases that gave no clue, whole
    unused: list[Unused] = field(default_factory=list)  # those of them that no entity's words match either
    wanted: str = ""  # the text without what it denies: encoders would ignore a "not"
    keywords: str = ""  # the words that gave no clue, with the dictionary forms of those that the data lacks
    clue_words: str = ""  # those that did
    unwanted: str = ""  # the words that it denies, and that gave no clue
    subject: str = ""  # the noun for the thing, if that gave no clue
    dropped: tuple[str, ...] = ()  # the ids of the mentions that the visitor has removed
    makes_sense: bool = False  # whether most of its words are in the data or in English

    @property
    def clues(self) -> list[Clue]:
        return list(dict.fromkeys(mention.clue for mention in self.mentions if mention.is_likely))


def understand(index: DatasetIndex, typed: str, correct: bool = True, dropped: Collection[str] = ()) -> Sentence:
    if not typed.strip():
        return Sentence()
    index = index.in_english()
    is_name = len(index.texts.called(typed)) > 0
    text, corrections = corrected(index, typed) if correct and not is_name else (typed, [])
    if len(index.texts.called(text)) and not dropped:
        return Sentence(text, corrections, rest=text, wanted=text, keywords=text, makes_sense=True)
    found = tokens(text, amounts(text, index.gazetteer.is_unit), lambda run: _is_name(index, run))
    phrases = parse(with_presence(found, lambda token: index.gazetteer.names_flag(token.word)))
    findings = Findings()
    ground_kinds(index, phrases, findings)
    MeasureReader(index, phrases, findings).read()
    ground_values(index, phrases, findings)
    return replace(_Summary(index, text, phrases, findings, dropped).sentence(corrections), dropped=tuple(dropped))


def _is_name(index: DatasetIndex, run: list[str]) -> bool:
    """Part of a name, like "black" in "black bear", is no feature."""
    joined, lexicon = " ".join(run), wordnet.load()
    if index.gazetteer.find(run) or len(index.texts.called(joined)):
        return True
    return run[0] in lexicon.compound_starts and lexicon.is_compound(joined) and lexicon.is_name(joined)


def _overrules(index: DatasetIndex, later: Mention, earlier: Mention) -> bool:
    new, old = later.clue, earlier.clue
    if not later.is_likely or new.facet != old.facet:
        return False
    if isinstance(new, Measure) and isinstance(old, Measure):  # "over 5 kg and under 10 kg" is one range
        is_open = math.isinf(new.low) + math.isinf(old.high) == 2 or math.isinf(new.high) + math.isinf(old.low) == 2
        return not (is_open and max(new.low, old.low) <= min(new.high, old.high))
    assert isinstance(new, Trait) and isinstance(old, Trait)
    is_another_value = later.statement > earlier.statement and not (new.absent or old.absent)
    return contradicts(new, old) or (is_another_value and index.features.is_one_valued(new.facet))


class _Summary:
    """Sorts a sentence's words by what became of them."""

    def __init__(
        self, index: DatasetIndex, text: str, phrases: list[Phrase], findings: Findings, dropped: Collection[str]
    ) -> None:
        self.index, self.text, self.phrases, self.reasons = index, text, phrases, findings.reasons
        found = sorted(findings.mentions, key=lambda mention: mention.used[0])[-2 * MAX_CLUES :]
        standing = [
            old for at, old in enumerate(found) if not any(_overrules(index, new, old) for new in found[at + 1 :])
        ]
        self.mentions = [mention for mention in standing if mention.id not in dropped][:MAX_CLUES]
        self.superlative = next((each for each in findings.superlatives[-1:] if each.id not in dropped), None)
        self.used = findings.used()
        # A name in "heavier than a lion" or "borders Texas" must not find its owner.
        kept = [mention for mention in self.mentions if mention.is_likely and not mention.references]
        self.void = self.used - {start for mention in kept for start, _ in mention.used}
        ends = [int(each[1:]) for each in dropped if each[:1] == WORDS and each[1:].isdecimal()]
        for phrase in phrases if self.used and not index.prose_share else []:  # "bird" says nothing in a key to birds
            if (
                self._is_subject(phrase)
                and share_of_kind(index, np.arange(index.features.entity_count), phrase.head.word) > 0.7
            ):
                self.used.add(phrase.head.start)
        for phrase in phrases:
            is_dropped = phrase.is_unsure or phrase.head.start < max(ends, default=0)
            self.void |= {word.start for word in phrase.words if is_dropped and word.start not in self.used}

    def sentence(self, corrections: list[tuple[str, str]]) -> Sentence:
        lexicon, texts = wordnet.load(), self.index.texts
        affirmed = [word for phrase in self.phrases if not phrase.is_denied for word in phrase.words]
        denied = [word for phrase in self.phrases if phrase.is_denied for word in phrase.words]
        descriptive = [word for word in affirmed if self._is_left(word) and self._describes(word)]
        keywords = [
            part for word in affirmed if self._is_left(word) and word not in descriptive for part in self._written(word)
        ]
        forms = [form for word in keywords if not is_known(texts, word) for form in lexicon.lemmas(word)[:1]]
        stretches = self._stretches()
        everything = [part for word in affirmed + denied for part in self._written(word)]
        sensible = sum(is_known(texts, word) or is_english_word(word) or not word.isalpha() for word in everything)
        return Sentence(
            text=self.text,
            corrections=corrections,
            mentions=self.mentions,
            superlative=self.superlative,
            rest=", ".join(map(self._quoted, stretches)) if self.phrases else self.text,
            unused=[found for stretch in stretches if (found := self._unused(stretch))],
            wanted=self._wanted(),
            keywords=" ".join([*keywords, *forms]) if self.phrases else self.text,
            clue_words=" ".join(
                word.word for word in affirmed if word.start in self.used - self.void or word in descriptive
            ),
            unwanted=" ".join(word.word for word in denied if self._is_left(word)),
            subject=next((p.head.word for p in self.phrases if self._is_subject(p)), ""),
            makes_sense=2 * sensible > len(everything) or not self.phrases,
        )

    def _is_left(self, word: Token) -> bool:
        return word.start not in self.used and word.start not in self.void

    def _describes(self, word: Token) -> bool:
        """Beside clues and without prose, "black" and "head" in "a black head" are no part of anybody's name."""
        if self.index.prose_share or not self.used:
            return False
        facets = range(len(self.index.features.facets))
        return word.tag == Tag.ADJECTIVE or is_part(word.word) or bool(named_by(self.index, [word], facets))

    def _is_subject(self, phrase: Phrase) -> bool:
        is_other = phrase.is_denied or phrase.is_part or phrase.is_oblique
        return not is_other and phrase.head.tag == Tag.NOUN and self._is_left(phrase.head)

    def _written(self, word: Token) -> list[str]:
        return words(self.text[word.start : word.end])

    def _stretches(self) -> list[list[tuple[Phrase, Token]]]:
        """The words that are left, in runs that read as they were written."""
        stretches: list[list[tuple[Phrase, Token]]] = []
        is_open = False
        for phrase in self.phrases:
            is_open &= not phrase.follows(Tag.COMMA, Tag.STOP, Tag.AND, Tag.BE, Tag.HAVE, Tag.RELATIVE, Tag.NEGATION)
            for word in phrase.words:
                if self._is_left(word):
                    stretches += [] if is_open else [[]]
                    stretches[-1].append((phrase, word))
                is_open = self._is_left(word)
        return stretches

    def _quoted(self, stretch: list[tuple[Phrase, Token]]) -> str:
        (phrase, first), (_, last) = stretch[0], stretch[-1]
        return self.text[phrase.span[0] if first is phrase.words[0] else first.start : last.end]

    def _unused(self, stretch: list[tuple[Phrase, Token]]) -> Unused | None:
        """Words that some entity has are used, unless they are only the names of its features."""
        texts, words = self.index.texts, [word for _, word in stretch]
        found = [word for word in words if any(is_known(texts, part) for part in self._written(word))]
        reasons = [
            word for word in words if word.start in self.reasons and not (self.index.prose_share and word in found)
        ]
        if found and not reasons:
            return None
        quoted = self._quoted(
            stretch if not (found and self.index.prose_share) else [each for each in stretch if each[1] is reasons[0]]
        )
        return Unused(quoted, self.reasons[reasons[0].start] if reasons else "")

    def _wanted(self) -> str:
        letters = list(self.text)
        for phrase in self.phrases:
            void = [(word.start, word.end) for word in phrase.words if word.start in self.void]
            for start, end in [phrase.span] if phrase.is_denied else void:
                letters[start:end] = " " * (end - start)
        return " ".join("".join(letters).split()).strip(" ,;")
