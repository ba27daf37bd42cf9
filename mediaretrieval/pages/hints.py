"""What tags, classes and ids say of a node's part in the page."""

import re
from functools import lru_cache
from zlib import crc32

BUCKETS = 1 << 15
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
_BITS = {word: 1 << bit for bit, words in enumerate(_WORDS.values()) for word in words.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def mask(*hints: str) -> int:
    return sum(1 << HINTS.index(hint) for hint in hints)


def bucket(token: str) -> int:
    return crc32(token.encode()) % BUCKETS


def read_labels(labels: list[str]) -> tuple[int, set[int]]:
    """The hints that some nodes' labels give, as bits, and the buckets of all their words."""
    bits, buckets = 0, set[int]()
    for label in labels:
        own_bits, own_buckets = _read_label(label)
        bits |= own_bits
        buckets.update(own_buckets)
    return bits, buckets


@lru_cache(maxsize=4096)
def _read_label(label: str) -> tuple[int, list[int]]:
    tag, _, names = label.partition(" ")
    # The classes of <body> describe the page ("has-sidebar"), and not the text in it.
    words = [] if tag in ("html", "body") else [word.lower() for word in _NAME_WORD.findall(f"{names} {tag}")]
    named = words if "-" in tag else words[:-1]
    tokens = {f"<{tag}", *named}
    return sum({_BITS.get(token, 0) for token in tokens}), [bucket(token) for token in tokens]
