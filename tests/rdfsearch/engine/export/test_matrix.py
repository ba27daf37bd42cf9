import csv
import io

from rdfsearch.engine.export.matrix import matrix_csv
from tests.rdfsearch.graphs import EX, index_of

BIRDS = r"""
:colour rdfs:label "@colour" .
:a a :Bird ; rdfs:label "=1+1" ; :colour "+grey", "bleu, \"clair\"\né" ; :lowest -3.5 .
:b a :Bird ; rdfs:label "Wren" ; :lowest 12 .
"""


def rows(as_codes):
    data = "".join(matrix_csv(index_of(BIRDS), as_codes)).encode()
    assert data.startswith(b"\xef\xbb\xbf")
    found = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return [[row[column] for column in ("Entity", "Name", "'@colour", "Lowest")] for row in found]


def test_text_stays_text_and_numbers_stay_numbers():
    assert rows(as_codes=False) == [
        [f"{EX}a", "'=1+1", "'+grey", "-3.5"],
        [f"{EX}a", "'=1+1", 'bleu, "clair"\né', "-3.5"],
        [f"{EX}b", "Wren", "", "12"],
    ]


def test_codes_count_from_one_and_zero_is_no_value():
    assert [row[2:] for row in rows(as_codes=True)] == [["1", "1"], ["2", "1"], ["0", "2"]]
