import re
from collections import Counter

from tests.kxsite.sites import ROOT

OF_THE_ADMIN = {"admin.css", "matrix.css"}


def test_no_class_is_defined_by_two_of_the_sites_style_sheets():
    """site.css loads most of them on every page, where a gallery's rule would also lay out a table of that name."""
    sheets = [path.read_text() for path in (ROOT / "static/kx").glob("*.css") if path.name not in OF_THE_ADMIN]
    defined = Counter(name for sheet in sheets for name in set(re.findall(r"^\.([\w-]+) \{", sheet, re.MULTILINE)))
    assert "panel" in defined
    assert [name for name, count in defined.items() if count > 1] == []
