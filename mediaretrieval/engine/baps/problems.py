"""Pages that were saved or served in place of the content."""

import re

CONSENT_WALL = "The page asks for consent to cookies instead of showing its content."
ERROR_PAGE = "The page is an error message."
BARRED = "The site asked for a sign-in or a check for robots instead of showing the page."
EMPTY_SHELL = "The page has no text of its own. It may need JavaScript to show its content."

# A notice is brief. A longer text that speaks of cookies or errors is about them.
_MAX_NOTICE_LENGTH = 1500
_MAX_ASIDE_LENGTH = 40  # what may stand beside a notice without being content
_TITLE_PARTS = re.compile(r"\s[-–—·•]\s|[|:!.,()]")
_ERROR_TITLE = re.compile(
    r"(?:(?:http )?(?:error )?(?:40[0-5]|410|429|50[0-4])(?: error)? ?)?"
    r"(?:(?:(?:the |this )?(?:page|file|site|article) (?:was |is )?)?(?:not|(?:can ?not|can.t|could not) be) found"
    r"|(?:this )?page (?:does not|doesn.t) exist|access denied|internal server error|server error|bad gateway"
    r"|bad request|service (?:temporarily )?unavailable|gateway time-?out|too many requests|something went wrong"
    r"|seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada)"
    r"|(?:http )?error [45]\d\d|[45]\d\d (?:error|forbidden|unauthorized|gone)|40[34]"
)
_BARRED_TITLE = re.compile(r"sign in|log ?in|just a moment…?|attention required|are you a (?:robot|human)\??")
_CONSENT_TITLE = re.compile(
    r"before you continue.*|(?:we value )?your privacy(?: choices)?|cookie (?:consent|settings)"
)
_NOTICES = {
    CONSENT_WALL: re.compile(
        r"\b(?:we|our partners|(?:web)?site)\b.{0,40}\b(?:uses?|stores?)\b.{0,40}\bcookies\b"
        r"|\b(?:accept|reject|allow|consent to|agree to)\b.{0,30}\bcookies\b|\b(?:verwenden|utilisons)\b.{0,20}cookies"
    ),
    BARRED: re.compile(
        r"verify(?:ing)? (?:that )?you are (?:a )?human|checking your browser|(?:sign|log) in to continue"
    ),
    ERROR_PAGE: re.compile(
        r"(?:page|url) (?:that )?you(?:.re| are| were)? (?:looking for|requested).{0,20}(?:not|n.t|no longer)"
        r"|requested url .{0,200}not found"
    ),
    EMPTY_SHELL: re.compile(
        r"(?:please|need to|must) (?:enable|turn on) javascript|javascript (?:is|must be) (?:required|disabled|enabled)"
        r"|enable javascript (?:and|to)|(?:without|requires) javascript enabled|^loading\W*$"
    ),
}
_TITLES = {ERROR_PAGE: _ERROR_TITLE, BARRED: _BARRED_TITLE, CONSENT_WALL: _CONSENT_TITLE}


def find_problem(title: str, content: list[str], dropped: list[str]) -> str:
    """Why a page's content is missing, or "" if it is there. `content` is the kept text below the title."""
    if sum(map(len, content)) > _MAX_NOTICE_LENGTH:
        return ""
    notices = [notice(text) for text in content]
    own = sum(len(text) for text, said in zip(content, notices, strict=True) if not said)
    if own <= _MAX_NOTICE_LENGTH / 4 and (named := _named_by(title)):
        return named
    if own > _MAX_ASIDE_LENGTH or (content and not any(notices)):
        return ""
    return next(filter(None, [*notices, *(notice(text) for text in dropped)]), EMPTY_SHELL)


def notice(text: str) -> str:
    """The problem that a text announces, if any."""
    if len(text) > _MAX_NOTICE_LENGTH:
        return ""
    return next((problem for problem, pattern in _NOTICES.items() if pattern.search(text.lower())), "")


def _named_by(title: str) -> str:
    parts = [part.strip() for part in _TITLE_PARTS.split(title.lower())]
    return next((problem for problem, pattern in _TITLES.items() if any(map(pattern.fullmatch, parts))), "")
