"""What tags, classes and ids say of a node's part in the page."""

import re

import numpy as np

from mediaretrieval.engine.baps.outline import Element

# "<x" is a tag. The rest are words of a class, id or role.
_WORDS = {
    "navigation": "<nav nav navbar navigation menu submenu megamenu breadcrumb breadcrumbs pagination pager skip",
    "footer": "<footer footer contentinfo copyright colophon",
    "header": "<header header masthead banner topbar",
    "aside": "<aside aside sidebar complementary widget rail",
    "consent": "cookie cookies consent gdpr onetrust cmp",
    "dialog": "<dialog dialog modal popup overlay drawer tooltip dropdown",
    "related": "related recommended recommendations popular trending recent latest more similar teaser",
    "comments": "comment comments disqus respond replies",
    "sharing": "share sharing social follow sharedaddy",
    "promotion": "ad ads advert advertisement promo sponsor sponsored cta newsletter subscribe signup subscription",
    "control": "<form <button <fieldset button btn search login filter filters facet",
    "byline": "<time author byline bio meta date timestamp tags",
    "caption": "<figure <figcaption caption credit gallery",
    "hidden": "hidden unspoken sr",
    "contents": "toc fragment",
    "main": "<main main",
    "article": "<article article story post entry",
    "prose": "content body text prose rich richtext rte wysiwyg markdown description",
    "card": "card item tile grid product",
    "slides": "carousel slider swiper slick testimonial testimonials review reviews",
    "questions": "<details faq faqs accordion tab tabs",
    "list": "<ul <ol <dl",
    "table": "<table <td",
    "quotation": "<blockquote quote",
    "code": "<pre",
    "noscript": "<noscript",
}
HINTS = list(_WORDS)
_BITS = {word.encode(): 1 << bit for bit, words in enumerate(_WORDS.values()) for word in words.split()}
_NAME_WORD = re.compile(rb"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_NAMING = frozenset({"class", "id", "role", "itemprop", "data-testid"})
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")


def mask(*hints: str) -> int:
    return sum(1 << HINTS.index(hint) for hint in hints)


def label(element: Element) -> str:
    """A node's tag, followed by the names that its author gave it."""
    tag, attributes = element
    if attributes:
        for name, value in attributes.items():
            if name in _NAMING:
                tag += " " + value[:120]
            elif name == "hidden" or (name == "style" and _HIDING_STYLE.search(value)):
                tag += " hidden"
            elif name == "aria-hidden" and value == "true":
                tag += " unspoken"
            elif name == "href" and value.startswith("#"):
                tag += " fragment"
    return tag


class Markup:
    """What is said by each of several groups of labels. A page repeats its markup, so equal groups are read once."""

    def __init__(self, groups: list[tuple[str, ...]]) -> None:
        distinct: dict[tuple[str, ...], int] = {}
        self.numbers = np.array([distinct.setdefault(group, len(distinct)) for group in groups])
        self.labels = set().union(*distinct)
        words = {name: _words(name) for name in self.labels}
        self.words = [set().union(*map(words.__getitem__, group)) for group in distinct]
        self.hints = np.array([sum({_BITS[word] for word in _BITS.keys() & own}) for own in self.words])[self.numbers]


def _words(name: str) -> list[bytes]:
    tag, _, names = name.encode().partition(b" ")
    # The classes of <body> describe the page ("has-sidebar"), and not the text in it.
    if tag in (b"html", b"body"):
        return []
    return [b"<" + tag, *map(bytes.lower, _NAME_WORD.findall(name.encode() if b"-" in tag else names))]
