import pytest

from rdfsearch.engine.query.sentence import understand
from tests.rdfsearch.graphs import upload_of

TABLE = """Name,Mid-dorsal crest,Dorsal spots,Tail,Mane
Aba,Present (longer than the dorsal hairs),absent,long,yes
Bela,Absent (as long as the dorsal hairs),present,short,no
Cora,Absent (as long as the dorsal hairs),absent,absent,yes
Dura,Present (longer than the dorsal hairs),present,long,no
"""
CREST, NO_CREST = "Mid-dorsal crest: present", "Mid-dorsal crest: not present"


@pytest.fixture(scope="module")
def key():
    return upload_of({"key.csv": TABLE})[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mid-dorsal crest present", [CREST]),
        ("with a mid-dorsal crest", [CREST]),
        ("Mid-dorsal crest absent", [NO_CREST]),
        ("no mid-dorsal crest", [NO_CREST]),
        ("the mid-dorsal crest is not present", [NO_CREST]),
        ("mid-dorsal crest: present, dorsal spots lacking", [CREST, "Dorsal spots: not yes"]),
        ("mid-dorsal crest absent dorsal spots present", [NO_CREST, "Dorsal spots: yes"]),
        ("mid-dorsal crest, lacking dorsal spots", [CREST, "Dorsal spots: not yes"]),
        ("crest absent", ["Mid-dorsal crest: absent"]),
        ("tail absent", ["Tail: absent"]),
        ("without a tail", ["Tail: absent"]),
        ("tail present", ["Tail: not absent"]),
        ("a long tail", ["Tail: long"]),
        ("mane missing", ["Mane: not yes"]),
    ],
)
def test_a_part_is_there_or_not_as_a_flora_says_it(key, text, expected):
    def worded(clue):
        value = key.feature_name(clue.feature).split()[0].lower()
        return f"{key.features.facets[clue.facet].label}: {'not ' * clue.absent}{value}"

    assert list(map(worded, understand(key, text).clues)) == expected
