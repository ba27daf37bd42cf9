from hypothesis import given, settings
from hypothesis import strategies as st

PREFIX = "@prefix : <e:> .\n"


def keys(reading, turtle):
    return {term for term in reading(PREFIX + turtle).document.terms if term.startswith("_:")}


def test_keys_survive_other_labels_another_order_and_unrelated_changes(reading):
    wing = keys(reading, ":heron :wing [ :cm 45 ; :tip [ :colour :black ] ] .")
    later = keys(reading, ":wren :wing [ :cm 5 ] . _:t :colour :black . _:w :tip _:t ; :cm 45 . :heron :wing _:w .")
    assert len(wing) == 2
    assert wing < later


def test_one_label_in_two_files_is_two_nodes_even_if_they_differ_far_away(reading):
    files = [f":heron :counts _:m . _:m :list ({' 0' * 30} {last}) ." for last in (1, 2)]
    assert not keys(reading, files[0]) & keys(reading, files[1])


def test_nodes_that_look_alike_stay_apart(reading):
    assert len(keys(reading, ":heron :egg [], [], [ :in [] ], [ :in [] ] .")) == 6
    assert len(keys(reading, "_:a :p _:b . _:b :p _:c . _:c :p _:a .")) == 3


def test_a_long_list_of_equal_items_has_a_stable_key_for_each(reading):
    turtle = f":heron :counts ({' 0' * 3000}) ."
    first = keys(reading, turtle)
    assert len(first) == 3000
    assert keys(reading, turtle) == first


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 99), st.sampled_from("pq")), min_size=1, max_size=8), st.randoms())
def test_a_tree_reads_the_same_under_any_labels_and_order(reading, branches, random):
    edges = [(parent % child, predicate, child) for child, (parent, predicate) in enumerate(branches, 1)]
    labels = random.sample(range(100), len(edges) + 1)
    plain = reading("".join(f"_:n{a} <e:{p}> _:n{b} .\n" for a, p, b in edges))
    random.shuffle(edges)
    shuffled = reading("".join(f"_:n{labels[a]} <e:{p}> _:n{labels[b]} .\n" for a, p, b in edges))
    assert len(plain.statements) == len(edges)
    assert shuffled.statements == plain.statements
