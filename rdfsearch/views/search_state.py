"""A search as its URL holds it.

`q` is what was typed and `drop` the ids of its mentions that were removed. `has` and `not` are features,
`n.<facet>` a number, `reply` and `unsure` the replies to questions in their order, and `photo` what a photo suggested.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import cast
from urllib.parse import urlencode

from django.http import QueryDict

from kxsite.engine.text.query import MAX_QUERY_LENGTH
from rdfsearch.engine.features.clues import Clue, Measure, Trait, contradicts, either
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query import lookup
from rdfsearch.engine.query.numeric_facets import measure_in
from rdfsearch.engine.query.sentence import WORDS, Sentence, understand
from rdfsearch.engine.ranking.explain import amount_text
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.search import all_clues

PAGE = 20
MAX_RESULTS = 200


@dataclass(frozen=True)
class SearchState:
    index: DatasetIndex = field(repr=False, compare=False)
    clues: tuple[Clue, ...] = ()
    text: str = ""
    limit: int = PAGE
    correct: bool = True
    unsure: tuple[str, ...] = ()  # the ids of features, and the keys of numeric facets
    photo: str = ""
    dropped: tuple[str, ...] = ()

    @classmethod
    def read(cls, index: DatasetIndex, query: QueryDict) -> tuple["SearchState", list[str]]:
        """The state, and what to tell the visitor about the parts that could not be used."""
        problems = []
        ids = [(name, given) for name in ("has", "not") for given in query.getlist(name)][: lookup.MAX_CLUES]
        traits: list[Clue | None] = [lookup.trait_by_id(index, given, name == "not") for name, given in ids]
        traits += [_reply(index, given) for given in query.getlist("reply")[: lookup.MAX_CLUES]]
        if None in traits:
            problems.append("A feature in this link is no longer in the data, so it was left out.")
        clues: list[Clue] = [trait for trait in traits if trait]
        for name in query:
            facet = index.features.facet_by_key.get(name.removeprefix("n."))
            typed = query.get(name, "").strip()[:100]
            if facet is None or not typed or not index.features.facets[facet].scale:
                continue
            if measure := lookup.clue_by_value(index, facet, typed) or measure_in(index, facet, typed):
                clues.append(measure)
            else:
                problems.append(f"“{typed}” is not a number. Try 12, 10 to 20, or under 5.")
        limit = query.get("show", "")
        shown = min(int(limit[:4]), MAX_RESULTS) if limit.isdecimal() else PAGE
        text = query.get("q", "").strip()[:MAX_QUERY_LENGTH]
        state = cls(index, tuple(dict.fromkeys(clues)), text, shown or PAGE, "as-typed" not in query)
        unsure = tuple(dict.fromkeys(given[:40] for given in query.getlist("unsure")[: lookup.MAX_CLUES]))
        dropped = tuple(given[:20] for given in query.getlist("drop")[: 2 * lookup.MAX_CLUES]) if text else ()
        state = replace(state, unsure=unsure, dropped=dropped, photo=query.get("photo", "")[:400])
        if state.photo and state.photo_prior is None:
            problems.append("What the photo suggested could not be read from this link. Show the photo again.")
            state = replace(state, photo="")
        return state.with_typed(query.get("typed", "")[:MAX_QUERY_LENGTH]), problems

    def with_typed(self, typed: str) -> "SearchState":
        """Each comma-separated part that is the name of exactly one feature becomes it. The rest are words."""
        state, rest = self, []
        for part in filter(None, map(str.strip, typed.split(",", lookup.MAX_CLUES))):
            traits = lookup.traits_called(self.index, part)
            if len(traits) == 1 and not len(self.index.texts.called(part)):
                state = state.adding(traits[0])
            else:
                rest.append(part)
        return state.with_words(typed.strip() if state is self else ", ".join(rest)) if rest else state

    def with_words(self, text: str) -> "SearchState":
        """New words are a further statement, which overrules whatever was said or picked before it."""
        earlier = self.sentence.text if self.sentence.mentions or self.sentence.superlative else self.text
        is_name = len(self.index.texts.called(earlier)) or len(self.index.texts.called(text))
        whole = f"{earlier.rstrip('. ')}. {text}"
        if not earlier or is_name or not self.sentence.makes_sense or len(whole) > MAX_QUERY_LENGTH:
            state = replace(self, text=text, correct=True, dropped=())
        else:
            state = replace(self, text=whole, correct=True)
        said = understand(self.index, text).clues
        return replace(state, clues=tuple(old for old in self.clues if not any(contradicts(old, new) for new in said)))

    def without_words(self) -> "SearchState":
        """Without the words that gave no clue."""
        return self._dropping(f"{WORDS}{len(self.sentence.text)}")

    def without_superlative(self) -> "SearchState":
        return self._dropping(self.sentence.superlative.id) if self.sentence.superlative else self

    @cached_property
    def sentence(self) -> Sentence:
        return understand(self.index, self.text, self.correct, self.dropped)

    @cached_property
    def photo_prior(self) -> PhotoPrior | None:
        return PhotoPrior.read(self.index, self.photo) if self.photo else None

    @cached_property
    def all_clues(self) -> list[Clue]:
        return all_clues(self.given, self.sentence)

    @cached_property
    def given(self) -> list[Clue]:
        """Nothing has two values of a one-valued facet, so two ticks there mean either of them."""
        groups: dict[object, list[Clue]] = {}
        for clue in self.clues:
            is_tick = isinstance(clue, Trait) and not (clue.absent or clue.asked)
            groups.setdefault(
                clue.facet if is_tick and self.index.features.is_one_valued(clue.facet) else clue, []
            ).append(clue)
        return [either(cast(list[Trait], group)) if group[1:] else group[0] for group in groups.values()]

    def adding(self, clue: Clue) -> "SearchState":
        kept = [old for old in self.clues if not contradicts(old, clue)]
        return replace(self, clues=(*kept, clue), limit=PAGE)

    def without(self, clue: Clue) -> "SearchState":
        mentions = [each.id for each in self.sentence.mentions if each.clue == clue or _overlaps(each.clue, clue)]
        kept = tuple(old for old in self.clues if old != clue and not _overlaps(old, clue))
        return replace(self, clues=kept, limit=PAGE)._dropping(*mentions)

    def without_numbers(self, facet: int) -> "SearchState":
        stated = [clue for clue in self.all_clues if clue.facet == facet and not clue.asked]
        return reduce(SearchState.without, stated, self)

    def denying(self, clue: Clue) -> "SearchState":
        """The same search with "is" turned into "is not", or back."""
        return self.without(clue).adding(opposite(clue))

    def _dropping(self, *mentions: str) -> "SearchState":
        state = replace(self, dropped=tuple(dict.fromkeys([*self.dropped, *mentions])))
        is_spent = mentions and not (state.sentence.clues or state.sentence.rest or state.sentence.superlative)
        return replace(state, text="", dropped=()) if is_spent else state

    def unsure_of(self, question: Clue) -> "SearchState":
        return replace(self, unsure=(*self.unsure, self._id(question)))

    @property
    def is_empty(self) -> bool:
        return not self.clues and not self.text and not self.photo

    @property
    def parameters(self) -> list[tuple[str, str]]:
        words = [("q", self.text), *([] if self.correct else [("as-typed", "1")])] if self.text else []
        photo = [("photo", self.photo)] if self.photo else []
        words += [("drop", mention) for mention in self.dropped]
        return [*map(self._parameter, self.clues), *words, *(("unsure", given) for given in self.unsure), *photo]

    @property
    def query(self) -> str:
        return "?" + urlencode(self.parameters + ([("show", str(self.limit))] if self.limit != PAGE else []))

    def _parameter(self, clue: Clue) -> tuple[str, str]:
        if isinstance(clue, Measure):
            amount = amount_text(clue, exact=True)
            return ("reply", f"{self._id(clue)}:{amount}") if clue.asked else (f"n.{self._id(clue)}", amount)
        if clue.asked:
            return "reply", f"{self._id(clue)}:{'no' if clue.absent else 'yes'}"
        return "not" if clue.absent else "has", self._id(clue)

    def _id(self, clue: Clue) -> str:
        if isinstance(clue, Trait):
            return self.index.clue_id(clue)
        return self.index.features.facets[clue.facet].key


def _overlaps(one: Clue, other: Clue) -> bool:
    return isinstance(one, Trait) and isinstance(other, Trait) and set(one.features) <= set(other.features)


def opposite(clue: Clue) -> Clue:
    """Of a feature, or of a range that is open at one end."""
    if isinstance(clue, Trait):
        return replace(clue, absent=not clue.absent)
    if math.isinf(clue.low):
        return replace(clue, low=clue.high, high=math.inf)
    return replace(clue, low=-math.inf, high=clue.low)


def _reply(index: DatasetIndex, given: str) -> Clue | None:
    name, _, reply = given[:100].partition(":")
    facet = index.features.facet_by_key.get(name)
    if facet is None:
        clue: Clue | None = lookup.trait_by_id(index, name, absent=reply == "no")
    else:
        clue = lookup.clue_by_value(index, facet, reply)
    return clue and replace(clue, asked=True)
