"""The one WordNet of a process."""

from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from kxsite.engine import builds
from kxsite.engine.text.lexicon import WordNet

FORMAT = 3  # raise this with any change to what `wordnet_compiler` makes


@cache
def load(folder: Path | None = None) -> WordNet:
    """WordNet, compiled on first use. It holds nothing of the user's, so all data folders share the user's cache."""
    folder = folder or user_cache_path("kx", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    compiled = folder / f"wordnet-{FORMAT}"
    with FileLock(folder / "wordnet.lock"):
        if not compiled.exists():
            from kxsite.engine.text.wordnet_compiler import compile_wordnet  # NLTK takes seconds to import

            (folder / builds.write(folder, FORMAT, compile_wordnet())).rename(compiled)
    return builds.read(compiled, WordNet)
