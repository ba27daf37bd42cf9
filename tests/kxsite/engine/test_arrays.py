from dataclasses import dataclass

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kxsite.engine import builds
from kxsite.engine.arrays import Rows, Strings, best, contains, sort_order


@given(st.sets(st.text(max_size=4)), st.text(max_size=2))
def test_sorted_strings_are_found_whole_and_by_prefix(strings, wanted):
    packed = Strings.of(sorted(strings))
    assert packed.unpacked == sorted(strings)
    assert (packed.find(wanted) is not None) == (wanted in strings)
    assert {packed[at] for at in packed.starting(wanted)} == {s for s in strings if s.startswith(wanted)}


@given(st.lists(st.integers(0, 5)), st.integers(0, 8))
def test_best_is_a_stable_sort_cut_short(scores, count):
    assert best(np.array(scores), count).tolist() == sorted(range(len(scores)), key=lambda at: -scores[at])[:count]


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 9))))
def test_rows_hold_their_cells_in_order(cells):
    rows = Rows.of(5, *np.array(list(cells), np.int32).reshape(-1, 2).T)
    which, found = rows.gather(np.arange(5))
    assert list(zip(which, rows.columns[found], strict=True)) == sorted(cells)
    assert contains(rows[0], np.arange(10)).tolist() == [(0, column) in cells for column in range(10)]


@dataclass
class Shelf:
    names: list[Strings]
    spare: Rows | None
    weight: float


def test_a_build_comes_back_as_it_was_and_read_only(tmp_path):
    name = builds.write(tmp_path, 3, Shelf([Strings.of(["é", ""]), Strings.of([])], None, 0.5))
    shelf = builds.read(tmp_path / name, Shelf)
    assert ([names.unpacked for names in shelf.names], shelf.spare, shelf.weight) == ([["é", ""], []], None, 0.5)
    assert not shelf.names[0].data.flags.writeable


def test_pruning_spares_the_live_build_and_later_ones(tmp_path):
    _old, live, later = (builds.write(tmp_path, revision, Strings.of([])) for revision in (9, 10, 11))
    builds.prune(tmp_path, live, 10)
    assert {folder.name for folder in tmp_path.iterdir()} == {live, later}


@given(st.integers(0, 2**32 - 1), st.sampled_from([2, 50, 100_000]), st.integers(1, 40))
def test_best_misses_nothing_between_the_scores_that_it_samples(seed, levels, count):
    scores = np.random.default_rng(seed).integers(levels, size=3000) ** 3
    assert best(scores, count).tolist() == sorted(range(3000), key=lambda at: -scores[at])[:count]


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 2**31 - 1])] * 3), max_size=40))
def test_rows_are_ordered_as_a_stable_sort_of_tuples_would(rows):
    columns = np.array(rows, np.int32).reshape(-1, 3).T
    assert sort_order(*columns).tolist() == sorted(range(len(rows)), key=rows.__getitem__)


@given(st.sets(st.text("abé", max_size=3)), st.lists(st.text("abé", max_size=3), unique=True))
def test_merging_strings_says_where_each_has_gone(own, others):
    merged, own_places, other_places = Strings.of(sorted(own)).merged(others)
    assert merged.unpacked == sorted({*own, *others})
    assert (merged.at(own_places), merged.at(other_places)) == (sorted(own), others)
    used, places = merged.used_by(other_places)
    assert (used.unpacked, used.at(places)) == (sorted(others), others)
