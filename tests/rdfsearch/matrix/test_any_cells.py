from uuid import uuid4

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rdfsearch.models import Dataset
from tests.rdfsearch.matrix.writer import Writer

NAMES = ["Oak", "Elm", 'Ash "<i" é/1']
SHEET = "Name,Colour,Length (mm),Hairy\nOak,red; grey (rarely),10-20,yes\nElm,blue,5,no\n"


def words(shares):
    """What is typed, and what the cell must then show."""
    parts = {value: f"{value} ({share}%)" if share < 100 else value for value, share in shares.items()}
    return ";".join(parts.values()), "; ".join(parts[v] for v in sorted(parts, key=lambda v: (-shares[v], v)))


CELLS = {
    "Colour": st.dictionaries(st.sampled_from(["red", "grey", "dark blue"]), st.sampled_from([100, 40, 5])).map(words),
    "Length (mm)": st.one_of(
        st.just(("n/a", "")),
        st.integers(1, 3).map(lambda cm: (f"{cm} cm", f"{cm}0")),
        st.integers(5, 10).map(lambda low: (f"{low} to 20", f"{low}–20")),
    ),
    "Hairy": st.sampled_from([("Yes", "yes"), ("false", "no"), ("", "")]),
}
TYPED = st.one_of(*(st.tuples(st.sampled_from(NAMES), st.just(heading), cell) for heading, cell in CELLS.items()))


@settings(max_examples=6, phases=[Phase.generate])  # shrinking would take hundreds of builds
@given(st.booleans(), st.lists(st.tuples(TYPED, st.booleans()), min_size=3, max_size=7))
def test_the_matrix_shows_what_was_typed_whenever_it_is_built_and_undo_restores_it(
    curator, run_jobs, is_uploaded, steps
):
    key = Writer(curator, Dataset.objects.create(slug=uuid4().hex, title="Trees"), run_jobs)
    if is_uploaded:
        key.upload("trees.csv", SHEET)
    else:
        key.paste(SHEET.replace(",", "|"))
    key.type("", "Name", NAMES[-1])
    expected, earlier = key.matrix(), []
    for (name, heading, (typed, shown)), is_built in steps:
        row = {each: text for each, text in (expected[name] | {heading: shown}).items() if text}
        assert key.type(name, heading, typed, was=expected[name].get(heading, "")) == ""
        if row != expected[name]:
            earlier.append((key.dataset.edits.first().pk, expected))
        expected = expected | {name: row}
        assert (key.stays() if is_built else key.matrix()) == expected
    assert key.stays() == expected
    for edit, matrix in reversed(earlier):
        key.change("undo", edit=edit)
        assert key.matrix() == matrix
    key.stays()
