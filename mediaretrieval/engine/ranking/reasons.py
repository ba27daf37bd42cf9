"""Why an item was found, in words for a visitor."""

from kxsite.engine.text import wordnet
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.match import Match
from mediaretrieval.engine.ranking.mentions import TermMention

MAX_RELATIONS = 3


def reasons(index: LibraryIndex, match: Match, row: int) -> list[str]:
    spelt = [f"“{mention.term}”" for mention in match.mentions if mention.spelt[row]]
    related = [mention for mention in match.mentions if mention.by_item[row] and not mention.spelt[row]]
    firm = [
        *([f"Mentions {', '.join(spelt)}"] if spelt else []),
        *(_relation(index, mention, row) for mention in related[:MAX_RELATIONS]),
        *(reason for reason, items in match.grounds if items[row]),
    ]
    return firm or [hint for hint, items in match.hints if items[row]]


def _relation(index: LibraryIndex, mention: TermMention, row: int) -> str:
    own = index.terms.held[row]
    term = index.terms.names[own[mention.by_term[own].argmax()]]
    english = wordnet.load()
    if set(english.lemmas(term)) & set(english.lemmas(mention.term)):
        return f"Mentions “{term}”"
    if english.likely_senses(term).keys() & english.likely_senses(mention.term).keys():
        return f"“{term}” is another word for “{mention.term}”"
    return f"“{term}” is a kind of “{mention.term}”"
