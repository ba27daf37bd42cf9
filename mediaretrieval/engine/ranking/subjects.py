"""Whether a text names a thing, and not another that has its name in it: a sea lion, a lion statue, the Lion King."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kxsite.engine.text.lexicon import NOUN, WordNet
from kxsite.engine.text.query import SplitDescription
from kxsite.engine.text.terms import FUNCTION_WORDS, MAX_COMPOUND_LENGTH
from kxsite.engine.text.words import CLAUSE_END, STOP_WORDS, folded, spans, words

MIN_NAME_LETTERS = 3
# A page is about what its text names this often, and at least once in so many words.
MIN_MENTIONS = 3
WORDS_PER_MENTION = 150
_BEFORE_VERBS = frozenset("i we you they who can cannot could may might must should will would".split())


@dataclass(frozen=True)
class _Clause:
    words: list[str]  # folded
    capitals: list[bool]

    @classmethod
    def of(cls, text: str) -> "_Clause":
        placed = [(word, text[start].isupper()) for start, end in spans(text) for word in words(text[start:end])]
        return cls([word for word, _ in placed], [capital for _, capital in placed])

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def is_proper(self, at: int) -> bool:
        return self.word(at) not in FUNCTION_WORDS | {""} and self.capitals[at]


@dataclass(frozen=True)
class Subject:
    english: WordNet
    names: list[str]  # folded
    homonyms: list[str]  # folded names of other things, which have one of `names` in them

    @classmethod
    def of(cls, english: WordNet, names: Sequence[str], homonyms: Sequence[str] = ()) -> "Subject":
        telling = [
            name
            for name in dict.fromkeys(_singular(english, folded(name)) for name in names)
            if sum(map(str.isalpha, name)) >= MIN_NAME_LETTERS - (not name.isascii()) and set(name.split()) - STOP_WORDS
        ]
        return cls(
            english,
            telling,
            [name for name in map(folded, homonyms) if name and _singular(english, name) not in telling],
        )

    def as_meant_in(self, text: str) -> "Subject":
        """Without the common nouns that this text writes as proper names, as a match report does "Wolves"."""
        clauses = list(map(_Clause.of, CLAUSE_END.split(text)))

        def is_borrowed(name: str) -> bool:
            capitals = [each.capitals[start] for each in clauses for start, _ in self._places(each, name) if start]
            return " " not in name and not self.english.is_name(name) and 2 * sum(capitals) > len(capitals)

        return replace(self, names=[name for name in self.names if not is_borrowed(name)])

    def is_tag(self, tag: str) -> bool:
        return self.mentions(tag) > 0

    def is_in_description(self, description: str) -> bool:
        return self.mentions(SplitDescription.of(description).affirmed) > 0

    def is_prominent_in(self, text: str) -> bool:
        return self.mentions(text) >= max(MIN_MENTIONS, len(text.split()) / WORDS_PER_MENTION)

    def mentions(self, text: str) -> int:
        count = 0
        for clause in map(_Clause.of, CLAUSE_END.split(text)):
            places = [place for name in self.names for place in self._places(clause, name)]
            count += len({end for start, end in places if self._stands_for_itself(clause, start, end)})
        return count

    def _places(self, clause: _Clause, name: str) -> Iterator[tuple[int, int]]:
        *leading, head = name.split()
        for end in range(len(leading) + 1, len(clause.words) + 1):
            start = end - len(leading) - 1
            if self._is_form_of(clause.words[end - 1], head) and clause.words[start : end - 1] == leading:
                yield start, end

    def _is_form_of(self, word: str, noun: str) -> bool:
        plural = f"{noun}es" if noun.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{noun.removesuffix('y')}ies"
        return word in (noun, f"{noun}s", plural) or [NOUN, noun] in self.english.irregular.get(word, [])

    def _stands_for_itself(self, clause: _Clause, start: int, end: int) -> bool:
        if any(first <= start and end <= last for name in self.homonyms for first, last in self._places(clause, name)):
            return False
        said = " ".join(clause.words[start:end])
        if compound := self._longer_compound(clause, start, end):
            return self._is_kind_of(compound, said)
        # The first word of a clause has a capital whatever it is.
        if clause.capitals[end - 1] and (clause.is_proper(end) or (start > 1 and clause.is_proper(start - 1))):
            return False
        if self._parts(clause.words[end - 1])[:1] == ["a"] and clause.word(end) not in FUNCTION_WORDS - {"and"} | {""}:
            return False  # a large white ship is not the butterfly
        return not self._is_head_of_phrase(clause.word(end)) and not self._is_verb(said, clause.word(start - 1))

    def _longer_compound(self, clause: _Clause, start: int, end: int) -> str:
        around = (
            " ".join(clause.words[first : first + length])
            for length in range(MAX_COMPOUND_LENGTH, end - start, -1)
            for first in range(max(end - length, 0), min(start, len(clause.words) - length) + 1)
        )
        return next(filter(self.english.is_compound, around), "")

    def _is_kind_of(self, compound: str, name: str) -> bool:
        """As a lion cub is a lion."""
        own = self.english.likely_senses(name).keys()
        return any(own & set(self.english.ancestors[sense].tolist()) for sense in self.english.all_senses(compound))

    def _is_head_of_phrase(self, following: str) -> bool:
        """Whether the next word is a noun that the name only qualifies. "Sleeps" and "running" are taken for verbs."""
        if following in FUNCTION_WORDS or self._parts(following)[:1] != [NOUN]:
            return False
        return not (following.endswith(("s", "ing", "ed")) and "v" in self._parts(following))

    def _is_verb(self, said: str, previous: str) -> bool:
        """As in "birds fly", but not in "a fly" or "fruit fly"."""
        is_plural = self._parts(previous)[:1] == [NOUN] and self.english.lemmas(previous)[:1] != [previous]
        may_be_verb = any(self.english.parts[sense] == "v" for sense in self.english.likely_senses(said))
        return may_be_verb and (is_plural or previous in _BEFORE_VERBS)

    def _parts(self, word: str) -> list[str]:
        """The parts of speech of a word's senses, the commonest first."""
        return [self.english.parts[sense] for sense in self.english.all_senses(word)]


def _singular(english: WordNet, name: str) -> str:
    return name[:-1] if name.endswith("s") and english.lemmas(name)[:1] == [name[:-1]] else name
