"""From plain words to clues. The sentence stays the source: each clue knows which of its words it came from."""
