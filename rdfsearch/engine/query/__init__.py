"""From plain words to clues. The sentence stays the truth: each clue knows which of its words it came from."""
