"""The one WordNet of a process."""

from functools import cache
from pathlib import Path

from kxsite.engine import builds, user_cache
from kxsite.engine.text.lexicon import WordNet

FORMAT = 4  # raise this with any change to what `wordnet_compiler` makes, or to how `builds` writes it


@cache
def load(folder: Path | None = None) -> WordNet:
    """WordNet, compiled on first use into the user's cache or into `folder`."""
    return builds.read(user_cache.made_once(f"wordnet-{FORMAT}", _compile, folder), WordNet)


def _compile(target: Path) -> None:
    from kxsite.engine.text.wordnet_compiler import compile_wordnet  # NLTK takes seconds to import

    (target.parent / builds.write(target.parent, FORMAT, compile_wordnet())).replace(target)
