"""The colours that a name stands for, so that a page can show a swatch."""

from PIL import ImageColor

from kxsite.engine.text.words import words

# Naturalists' words that CSS lacks, and those for which its pure tones are not what people mean.
_TONES = {
    "red": "#c9302c", "orange": "#ef8a22", "yellow": "#f4d03f", "green": "#3f9142", "blue": "#2f6fc1",
    "purple": "#7d3c98", "violet": "#8e5bc8", "pink": "#f2a1bd", "brown": "#7b4f2c", "grey": "#8c8f91",
    "gray": "#8c8f91", "black": "#1b1b1b", "buff": "#dcc391", "cream": "#f6efd2", "tawny": "#c28340",
    "rufous": "#a8452a", "rust": "#b0501e", "rusty": "#b0501e", "russet": "#80461b", "chestnut": "#8a3f2a",
    "ochre": "#cc9429", "golden": "#d9a520", "sandy": "#d9bd8b", "scarlet": "#e5251b", "lilac": "#c3a2cf",
    "mauve": "#b07fae", "cinnamon": "#b9713b", "bronze": "#a97438", "copper": "#b5673a", "amber": "#eea81e",
    "slate": "#66737f", "silvery": "#c0c0c0",
}  # fmt: skip
_SHADES = {"dark": (0, 0.35), "deep": (0, 0.25), "light": (255, 0.45), "pale": (255, 0.55)}  # toward what, how far
_UNSHADED = (0, 0.0)
_JOINING = {"and", "or", "to", "bright", "dull"}


def colours_in(name: str) -> list[str]:
    """As in `#7b4f2c`, one for each colour that is named. None if the name says anything else."""
    found, (toward, part) = [], _UNSHADED
    for word in words(name):
        if word in _SHADES:
            toward, part = _SHADES[word]
        elif tone := _tone(word):
            found.append("#" + bytes(round(level + (toward - level) * part) for level in ImageColor.getrgb(tone)).hex())
            toward, part = _UNSHADED
        elif word not in _JOINING:
            return []
    return found


def _tone(word: str) -> str:
    """Words such as greenish, reddish and bluish count too."""
    stem = word.removesuffix("ish")
    forms = (word,) if stem == word else (stem, stem[:-1], f"{stem}e")
    return next((_TONES.get(form, form) for form in forms if form in _TONES or form in ImageColor.colormap), "")
