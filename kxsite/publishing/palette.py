"""The pages' accent colours, made from the one that a curator picked."""

from functools import lru_cache

from coloraide import Color

MIN_CONTRAST = 5.0  # WCAG asks for 4.5, and a button brightens under the pointer
LIGHTNESS_STEP = 0.01
MAX_WASH_CHROMA = 0.03
DARK_PAGE = "#141715"  # as in base.css


@lru_cache(maxsize=4)
def palette(picked: str) -> dict[str, tuple[str, str]]:
    """The light and the dark value of each of base.css's variables that follow the colour."""
    colour = Color(picked).convert("oklch")
    tint = colour.clone().set("chroma", min(colour["chroma"], MAX_WASH_CHROMA))
    light_wash, dark_wash = (_written(tint.clone().set("lightness", lightness)) for lightness in (0.95, 0.3))
    # In either scheme the wash is the background that is nearest to the text's lightness.
    accents = _readable(colour, light_wash, -LIGHTNESS_STEP), _readable(colour, dark_wash, LIGHTNESS_STEP)
    return {"accent": accents, "on-accent": ("#ffffff", DARK_PAGE), "wash": (light_wash, dark_wash)}


def _readable(colour: Color, background: str, step: float) -> str:
    """It keeps the hue, and changes the lightness no more than it must. Black or white ends the search."""
    shifted = colour.clone()
    while Color(written := _written(shifted)).contrast(background) < MIN_CONTRAST:
        shifted["lightness"] += step
    return written


def _written(colour: Color) -> str:
    return colour.convert("srgb").to_string(hex=True)
