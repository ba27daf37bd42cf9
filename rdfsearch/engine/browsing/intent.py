"""Whether some words ask for a list, or describe one thing."""

from kxsite.engine.text import wordnet
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.grammar import parse
from rdfsearch.engine.query.sentence import Sentence
from rdfsearch.engine.query.synonyms import is_outside, is_part
from rdfsearch.engine.query.tokens import Tag, Token, tokens

_THINGS = ("organism", "creation", "instrumentality", "structure")


def asks_for_list(index: DatasetIndex, sentence: Sentence) -> bool:
    """It does with a superlative, or if it starts by naming a kind of thing in the plural or after "all".

    So "heaviest bird", "green parrots" and "all fish" do. "A parrot", "spots", "long legs" and "eats insects" do not.
    """
    if len(index.texts.called(sentence.text)):
        return False
    if sentence.superlative:
        return True
    first = next(iter(parse(tokens(sentence.text, [], lambda _: False))), None)
    if first is None or first.is_part or first.is_denied or first.follows(Tag.PREPOSITION):
        return False
    if not (_is_plural(first.head.word) or first.is_led_by("all", "every")):
        return False
    kinds = (span for each in sentence.mentions if each.is_kind and each.is_likely for span in each.used)
    return any(start <= first.head.start < end for start, end in kinds) or _names_things(first.head)


def _is_plural(word: str) -> bool:
    lexicon = wordnet.load()
    is_inflected = word.endswith("s") or word in lexicon.irregular
    return is_inflected and any(lemma != word for lemma in lexicon.lemmas(word))


def _names_things(token: Token) -> bool:
    """Living or made things, and not their parts."""
    lexicon = wordnet.load()
    usual = next(iter(lexicon.all_senses(token.word)), None)
    is_whole = token.tag == Tag.NOUN and not is_part(token.word) and not is_outside(token.word)
    return is_whole and usual is not None and lexicon.is_under(usual, *_THINGS)
