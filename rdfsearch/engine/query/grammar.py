"""A shallow parse of a description into phrases, which knows nothing of the dataset.

In English the last word of a phrase is its head. Parts of speech are often guessed wrongly, so a phrase keeps all of
its words in order, and links to the phrases that may say what it is about.
"""

from dataclasses import dataclass, field

from kxsite.engine.text.query import LISTING_NEGATIONS
from rdfsearch.engine.query.tokens import CONTENT, Tag, Token

MAX_LIST = 8  # words in a phrase, or phrases that share a modifier; it bounds the work for any text
_JOINTS = (Tag.AND, Tag.OR, Tag.COMMA)
_DOUBTS = frozenset("sure certain know idea remember recall tell".split())
_LISTING_NEGATIONS = LISTING_NEGATIONS | {"lacks", "lacking"}
_PLACING = frozenset("on in at around along across under over underneath throughout of to near down".split())


@dataclass(eq=False)
class Phrase:
    words: list[Token]
    lead: list[Token]  # the function words between the phrase before and this one
    statement: int  # the number of its sentence
    is_denied: bool = False
    is_unsure: bool = False  # "not sure whether it was venomous"
    is_part: bool = False  # "has a red crown", "its wings"
    is_oblique: bool = False  # the object of a verb or a preposition, so not what the thing is
    is_predicate: bool = False
    governor: "Phrase | None" = None  # "eats" for "fish", "active" for "by day"
    host: "Phrase | None" = None  # "a breast" for "with black dots"
    subjects: list["Phrase"] = field(default_factory=list)  # "wings" for "are red"
    places: list["Phrase"] = field(default_factory=list)  # "on the crown" for "yellow"
    sharers: list["Phrase"] = field(default_factory=list)  # "and breast" for "white belly"
    alternative_to: "Phrase | None" = None
    alternatives: set[int] = field(default_factory=set)  # where those of its words start that follow an "or"

    @property
    def head(self) -> Token:
        return self.words[-1]

    @property
    def is_adjectival(self) -> bool:
        return all(word.tag == Tag.ADJECTIVE for word in self.words)

    @property
    def span(self) -> tuple[int, int]:
        """With its negation."""
        negations = [token.start for token in self.lead if token.tag == Tag.NEGATION and self.is_denied]
        return min([self.words[0].start, *negations]), self.head.end

    def before(self, word: Token) -> list[Token]:
        return self.words[: self.words.index(word)]

    def after(self, word: Token) -> list[Token]:
        return self.words[self.words.index(word) + 1 :]

    def follows(self, *tags: Tag) -> bool:
        return any(token.tag in tags for token in self.lead)

    def is_led_by(self, *words: str) -> bool:
        return any(token.word in words for token in self.lead)


def parse(sentence: list[Token]) -> list[Phrase]:
    phrases = _with_listed_adjectives(_chunks(sentence))
    group: list[Phrase] = []  # the phrases that were joined by "and" up to here
    negation = ""
    for at, phrase in enumerate(phrases):
        before = phrases[at - 1] if at and phrases[at - 1].statement == phrase.statement else None
        negation = _negation(phrase, before, negation)
        is_joined = before is not None and bool(phrase.lead) and _only_joins(phrase)
        if before and is_joined and (phrase.head.tag != Tag.VERB or before.head.tag == Tag.VERB):
            _join(phrase, before, group)
        else:
            _attach(phrase, before, group)
            group = []
        group = [*group[-MAX_LIST:], phrase]
    return phrases


def _chunks(sentence: list[Token]) -> list[Phrase]:
    phrases: list[Phrase] = []
    lead: list[Token] = []
    statement = 0
    for token in sentence:
        if token.tag == Tag.STOP:
            lead, statement = [token], statement + 1
        elif token.tag == Tag.COMMA:  # "no, about 30 kg" denies nothing
            lead = [*(each for each in lead if each.tag != Tag.NEGATION), token]
        elif token.tag not in CONTENT:
            lead += [] if token.tag == Tag.FILLER and token.word != "only" else [token]
        elif phrases and not lead and _continues(phrases[-1], token):
            phrases[-1].words.append(token)
        else:
            phrases.append(Phrase([token], lead, statement))
            lead = []
    return phrases


def _continues(phrase: Phrase, token: Token) -> bool:
    last = phrase.head
    if len(phrase.words) >= MAX_LIST:
        return False
    if token.is_hyphenated:
        return True
    if Tag.VERB in (last.tag, token.tag) or phrase.is_led_by("-", "non"):
        return False
    if token.amount:
        return not any(word.amount for word in phrase.words)
    # "Red crown white belly" is two phrases, but "yellow bellied" is one.
    starts_anew = last.tag == Tag.NOUN and token.tag == Tag.ADJECTIVE and not token.word.endswith(("ed", "ing"))
    return not starts_anew


def _with_listed_adjectives(chunks: list[Phrase]) -> list[Phrase]:
    """Makes one phrase of "black, white and grey wings"."""
    phrases: list[Phrase] = []
    for chunk in chunks:
        before = phrases[-1] if phrases else None
        is_listed = (
            chunk.lead and all(token.tag in _JOINTS for token in chunk.lead) and chunk.words[0].tag == Tag.ADJECTIVE
        )
        if (
            before
            and is_listed
            and len(before.words) < MAX_LIST
            and before.is_adjectival
            and not any(word.amount for word in chunk.words)
        ):
            is_complete = before.follows(Tag.BE) and not before.follows(Tag.DETERMINER) and not chunk.is_adjectival
            is_complete |= chunk.is_led_by("but") and chunk.follows(Tag.COMMA)
            if not is_complete and not (before.follows(Tag.NEGATION) and not chunk.follows(Tag.OR)):
                before.words += chunk.words
                before.alternatives |= {chunk.words[0].start} if chunk.follows(Tag.OR) else set()
                continue
        phrases.append(chunk)
    return phrases


def _negation(phrase: Phrase, before: Phrase | None, open_negation: str) -> str:
    """Sets whether the phrase is denied. Returns the negation that may reach the next phrase too."""
    negations = [token.word for token in phrase.lead if token.tag == Tag.NEGATION]
    if negations and not phrase.is_led_by("only"):
        phrase.is_denied = len(negations) % 2 == 1
        phrase.is_unsure = phrase.head.word in _DOUBTS
        return "" if negations[-1] in ("-", "non") else negations[-1]
    if before is None or not open_negation or phrase.follows(Tag.COMMA) or phrase.is_led_by("but"):
        is_listed = before and phrase.follows(Tag.COMMA) and phrase.is_led_by("nor")
        phrase.is_denied = bool(is_listed)
        return open_negation if is_listed else ""
    is_complement = before.head.tag in (Tag.VERB, Tag.ADJECTIVE) and not phrase.follows(Tag.AND, Tag.HAVE, Tag.RELATIVE)
    is_listed = phrase.follows(Tag.OR) or (phrase.follows(Tag.AND) and open_negation in _LISTING_NEGATIONS)
    phrase.is_unsure = before.is_unsure
    phrase.is_denied = before.is_denied and (is_complement or is_listed or phrase.is_led_by("of"))
    return open_negation if phrase.is_denied or phrase.is_unsure else ""


def _only_joins(phrase: Phrase) -> bool:
    """As "and" does in "a red crown and a white belly"."""
    tags = {token.tag for token in phrase.lead if token.word != "as"} or {
        Tag.AND if phrase.lead[1:] else Tag.PREPOSITION
    }
    return not tags.isdisjoint(_JOINTS) and tags <= {*_JOINTS, Tag.DETERMINER, Tag.POSSESSIVE, Tag.NEGATION}


def _join(phrase: Phrase, before: Phrase, group: list[Phrase]) -> None:
    phrase.is_part = before.is_part or phrase.follows(Tag.POSSESSIVE)
    phrase.alternative_to = before if phrase.follows(Tag.OR) else None
    if all(word.tag == Tag.NOUN for word in phrase.words):
        phrase.is_oblique, phrase.governor = before.is_oblique, before.governor
        modified = next((each for each in reversed(group) if each.words[0].tag == Tag.ADJECTIVE), None)
        if modified and not phrase.follows(Tag.DETERMINER, Tag.NEGATION):
            modified.sharers.append(phrase)
        if before.governor and before in before.governor.places[:MAX_LIST]:
            before.governor.places.append(phrase)
    elif phrase.is_adjectival:
        phrase.is_predicate, phrase.subjects = before.is_predicate, before.subjects


def _attach(phrase: Phrase, before: Phrase | None, group: list[Phrase]) -> None:
    phrase.is_part = phrase.follows(Tag.HAVE, Tag.POSSESSIVE) or phrase.is_led_by("without")
    if before is None:
        return
    phrase.host = before if before.is_part and [token.word for token in phrase.lead[:1]] == ["with"] else None
    opens_clause = phrase.follows(Tag.AND, Tag.COMMA, Tag.PRONOUN)
    if phrase.follows(Tag.BE) and not phrase.follows(Tag.PREPOSITION) and not phrase.is_part:
        phrase.is_predicate = True
        # In "a red crown and a belly that is white", only the belly is.
        alone = phrase.follows(Tag.RELATIVE) and before.follows(Tag.DETERMINER)
        listed = [each for each in group if each is before or not (alone or each.words[0].tag == Tag.ADJECTIVE)]
        owners = [
            each.governor if each.governor and each.is_led_by("of") else each for each in listed
        ]  # "the top of it"
        phrase.subjects = [] if opens_clause else [each for each in owners if not each.is_predicate]
    elif phrase.head.tag == Tag.VERB:
        phrase.is_predicate = True
    elif phrase.follows(Tag.PREPOSITION) or (before.head.tag == Tag.VERB and not opens_clause and not phrase.is_part):
        phrase.is_oblique = True
        phrase.governor = None if opens_clause else before
        if phrase.is_led_by(*_PLACING) and not opens_clause:
            for placed in group if all(each.is_adjectival for each in group) else [before]:
                placed.places.append(phrase)
    elif phrase.words[0].amount and all(token.tag == Tag.NEGATION for token in phrase.lead):
        phrase.subjects = [before]  # "speed no more than 20"
    elif not phrase.lead and phrase.is_adjectival and all(word.tag == Tag.NOUN for word in before.words):
        phrase.is_predicate, phrase.subjects = True, [before]  # "crown red", as in a flora
