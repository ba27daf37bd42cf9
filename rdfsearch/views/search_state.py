"""A search as its URL holds it.

`q` is what was typed and `drop` the ids of its mentions that were removed. `has` and `not` are features,
`n.<facet>` a number, `reply` the replies to questions in their order, and `photo` what a photo suggested. The forms
send `typed`, `pick` and `amount.<facet>`, which become those.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from itertools import accumulate
from typing import cast
from urllib.parse import urlencode

from django.http import QueryDict

from kxsite.engine.text.query import MAX_QUERY_LENGTH
from rdfsearch.engine.browsing.selection import Selection
from rdfsearch.engine.features.clues import Clue, Measure, Trait, contradicts, either, exactly_between
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query import lookup
from rdfsearch.engine.query.sentence import WORDS, Sentence, understand
from rdfsearch.engine.ranking.explain import amount_text
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.search import all_clues
from rdfsearch.views.replies import MAX_AMOUNT_LENGTH, Reply, amount_in

PAGE = 20
MAX_RESULTS = 200


@dataclass(frozen=True)
class SearchState:
    index: DatasetIndex = field(repr=False, compare=False)
    clues: tuple[Clue, ...] = ()  # those that were volunteered
    text: str = ""
    limit: int = PAGE
    correct: bool = True
    replies: tuple[Reply, ...] = ()
    photo: str = ""
    dropped: tuple[str, ...] = ()
    # Shared with the states that are made from this one, of which a page's links have many.
    _sentences: dict[tuple, Sentence] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def read(cls, index: DatasetIndex, query: QueryDict) -> tuple["SearchState", list[str]]:
        """The state, and what to tell the visitor about the parts that could not be used."""
        problems = []
        ids = [(name, given) for name in ("has", "not") for given in query.getlist(name)][: lookup.MAX_CLUES]
        clues: list[Clue | None] = [lookup.trait_by_id(index, given, name == "not") for name, given in ids]
        replies = [Reply.read(index, given) for given in query.getlist("reply")[: lookup.MAX_CLUES]]
        replies += [Reply.of_picks(index, query.getlist("pick"))] if "pick" in query else []
        if None in clues or None in replies:
            problems.append("A feature in this link is no longer in the data, so it was left out.")
        for name in query:
            kind, _, key = name.partition(".")
            facet, typed = index.features.facet_by_key.get(key), query.get(name, "").strip()
            if kind not in ("n", "amount") or facet is None or not typed or not index.features.facets[facet].scale:
                continue
            if (measure := amount_in(index, facet, typed)) is None:
                problems.append(f"“{typed[:MAX_AMOUNT_LENGTH]}” is not a number. Try 12, 10 to 20, or under 5.")
            elif kind == "n":
                clues.append(_as_range(measure) if " to " in typed else measure)
            else:
                replies.append(Reply.of_amount(index, facet, typed))
        limit = query.get("show", "")
        shown = min(int(limit[:4]), MAX_RESULTS) if limit.isdecimal() else PAGE
        text = query.get("q", "").strip()[:MAX_QUERY_LENGTH]
        state = cls(index, tuple(dict.fromkeys(filter(None, clues))), text, shown or PAGE, "as-typed" not in query)
        dropped = tuple(given[:20] for given in query.getlist("drop")[: 2 * lookup.MAX_CLUES]) if text else ()
        state = replace(state, replies=_within_limit(replies), dropped=dropped, photo=query.get("photo", "")[:400])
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
        return state._keeping(lambda old: not any(contradicts(old, new) for new in said))

    def without_words(self) -> "SearchState":
        """Without the words that gave no clue."""
        return self._dropping(f"{WORDS}{len(self.sentence.text)}")

    def without_superlative(self) -> "SearchState":
        return self._dropping(self.sentence.superlative.id) if self.sentence.superlative else self

    @cached_property
    def sentence(self) -> Sentence:
        asked = self.text, self.correct, self.dropped
        if asked not in self._sentences:
            self._sentences[asked] = understand(self.index, *asked)
        return self._sentences[asked]

    @cached_property
    def photo_prior(self) -> PhotoPrior | None:
        return PhotoPrior.read(self.index, self.photo) if self.photo else None

    @cached_property
    def all_clues(self) -> list[Clue]:
        return all_clues(self.given, self.sentence)

    @cached_property
    def exact(self) -> Selection:
        """What matches every clue, whatever the other words are."""
        return Selection(self.index, self.all_clues)

    @cached_property
    def given(self) -> list[Clue]:
        """Nothing has two values of a one-valued facet, so two ticks there mean either of them."""
        groups: dict[object, list[Clue]] = {}
        for clue in self.clues:
            is_tick = isinstance(clue, Trait) and not clue.absent
            groups.setdefault(
                clue.facet if is_tick and self.index.features.is_one_valued(clue.facet) else clue, []
            ).append(clue)
        ticks = [either(cast(list[Trait], group)) if group[1:] else group[0] for group in groups.values()]
        return list(dict.fromkeys([*ticks, *(clue for reply in self.replies for clue in reply.clues)]))

    def adding(self, clue: Clue) -> "SearchState":
        state = self._keeping(lambda old: not contradicts(old, clue))
        return replace(state, clues=(*state.clues, _volunteered(clue)), limit=PAGE)

    def replying(self, reply: Reply) -> "SearchState":
        return replace(self, replies=(*self.replies, reply), limit=PAGE)

    def without_reply(self, position: int) -> "SearchState":
        return replace(self, replies=self.replies[:position] + self.replies[position + 1 :], limit=PAGE)

    def without(self, clue: Clue) -> "SearchState":
        mentions = [each.id for each in self.sentence.mentions if each.clue == clue or _overlaps(each.clue, clue)]
        state = self._keeping(lambda old: old != clue and not _overlaps(old, clue))
        return replace(state, limit=PAGE)._dropping(*mentions)

    def without_numbers(self, facet: int) -> "SearchState":
        stated = [clue for clue in self.all_clues if clue.facet == facet and not clue.asked]
        return reduce(SearchState.without, stated, self)

    def denying(self, trait: Trait) -> "SearchState":
        """The same search with "is" turned into "is not", or back."""
        return self.without(trait).adding(replace(trait, absent=not trait.absent))

    def _keeping(self, is_kept: Callable[[Clue], bool]) -> "SearchState":
        """A reply goes with its last clue."""
        replies = ((reply, tuple(filter(is_kept, reply.clues))) for reply in self.replies)
        kept = tuple(replace(reply, clues=clues) for reply, clues in replies if clues or not reply.clues)
        return replace(self, clues=tuple(filter(is_kept, self.clues)), replies=kept)

    def _dropping(self, *mentions: str) -> "SearchState":
        state = replace(self, dropped=tuple(dict.fromkeys([*self.dropped, *mentions])))
        is_spent = mentions and not (state.sentence.clues or state.sentence.rest or state.sentence.superlative)
        return replace(state, text="", dropped=()) if is_spent else state

    @property
    def is_empty(self) -> bool:
        return not self.given and not self.text and not self.photo

    @property
    def parameters(self) -> list[tuple[str, str]]:
        words = [("q", self.text), *([] if self.correct else [("as-typed", "1")])] if self.text else []
        photo = [("photo", self.photo)] if self.photo else []
        words += [("drop", mention) for mention in self.dropped]
        replies = [("reply", reply.written(self.index)) for reply in self.replies]
        return [*map(self._parameter, self.clues), *replies, *words, *photo]

    @property
    def query(self) -> str:
        shown = [("show", str(self.limit))] if self.limit != PAGE else []
        return "?" + "&".join(map(_encoded, self.parameters + shown))

    def _parameter(self, clue: Clue) -> tuple[str, str]:
        if isinstance(clue, Measure):
            text = amount_text(clue, exact=True)
            is_exact = not clue.is_estimate and " " not in text
            return f"n.{self.index.features.facets[clue.facet].key}", f"{text} to {text}" if is_exact else text
        return "not" if clue.absent else "has", self.index.clue_id(clue)


@lru_cache(256)
def _encoded(parameter: tuple[str, str]) -> str:
    """A page has hundreds of links that differ in one parameter."""
    return urlencode([parameter])


def _as_range(clue: Clue) -> Clue:
    """An address has "1920 to 1920" for that year alone, and "1920" for about then."""
    return exactly_between(clue.facet, clue.low, clue.high) if isinstance(clue, Measure) else clue


def _overlaps(one: Clue, other: Clue) -> bool:
    return isinstance(one, Trait) and isinstance(other, Trait) and set(one.features) <= set(other.features)


def _within_limit(replies: list[Reply | None]) -> tuple[Reply, ...]:
    read = list(dict.fromkeys(filter(None, replies)))
    counts = accumulate(len(reply.clues) or 1 for reply in read)
    return tuple(reply for reply, count in zip(read, counts, strict=True) if count <= lookup.MAX_CLUES)


def _volunteered(clue: Clue) -> Clue:
    return replace(clue, asked=False, picked=False) if isinstance(clue, Trait) else replace(clue, asked=False)
