"""What cameras and programs write as a caption where the photographer wrote none."""

import re

_MAKERS = frozenset(
    "benq browning bushnell canon casio cuddeback dji fuji fujifilm ge gopro hp huawei jvc kodak konica kyocera leica "
    "lg lumix minolta motorola moultrie nikon nokia olympus panasonic pentax polaroid praktica reconyx ricoh samsung "
    "sanyo sigma sony spypoint toshiba vivitar".split()
)
_DEVICE_WORDS = frozenset(
    "cam camcorder camera csc digital dsc dv dvc game image jpeg photo picture pictures scouting still techwin trail "
    "video zoom".split()
)
# With one of these it is a person's phrase: "Fox on the trail camera".
_JOINING_WORDS = frozenset("a an and at by from her his in my new of old on our the with".split())
_KIND_OF_CAMERA = re.compile(r"(\S+ ){0,2}((?i:digital (\w+ )?camera)|(TRAIL|GAME|SCOUTING|HUNTING) CAM(ERA)?)")
_MACHINE_TEXT = re.compile(
    "|".join(
        [
            # A placeholder.
            r"[\W_]*|default|untitled|unknown|none|null|(binary|user) comments?|(image )?description",
            r"my beautiful picture|hellomoto",
            # A file's name, or its place on the card.
            r"_?(img|dsc|pict|pxl|dji|gopr|imgp|cimg|sam|mvimg)[a-z]?[ _-]?\d{3}[\d_-]*|p\d{7}",
            r"\S+\.(jpe?g|tiff?|png|heic|dng)|\S*dcim[\\/]\S+",
            # The firmware's or a program's signature, and its settings.
            r"exif_jpeg\w*|<[^<>]*(samsung|digimax|kenox)[^<>]*>|dcf \d\.\d|lead technologies.*",
            r"(created|processed|edited) (with|by) (the )?(gimp|vsco|snapseed|imlib|picsart)\w*( with .*)?",
            r"charset=\S+|([a-z_]\w*[=:] ?[-\d.]+[;, ]*){3,}+",
        ]
    ),
    re.IGNORECASE,
)
_MODE_CODE = re.compile(r"[a-z]{3}|_?(oz|sdr|mde|bt[fr]|fbt|fsh|front|frem|cuva)\w*|\w*hd[rp]\w*|smart|burst")
_MAX_LENGTH = 2000


def is_boilerplate(text: str, camera: str = "") -> bool:
    """`camera` is the one that took the picture, if that is known."""
    if len(text) > _MAX_LENGTH:
        return False
    words, own = _words(text), _words(camera)
    if own & {"huawei", "honor"} and _MODE_CODE.fullmatch(text):  # these phones write their shooting mode
        return True
    if _MACHINE_TEXT.fullmatch(text) and (text.isascii() or words):  # an emoji is a person's
        return True
    if _KIND_OF_CAMERA.fullmatch(text) and not words & _JOINING_WORDS:
        return True
    names = (_MAKERS | own) - {"apple"}
    if words and words <= own and len(words) > 1 or text.isupper() and words and words <= names:
        return True
    is_technical = all(word in names or word in _DEVICE_WORDS or not word.isalpha() for word in words)
    return is_technical and bool(words & _DEVICE_WORDS) and bool(words & names or "digital" in words)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
