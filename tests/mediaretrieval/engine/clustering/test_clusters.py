import pytest

from mediaretrieval.engine.clustering import Items, Previous, cluster, join
from mediaretrieval.engine.ranking import Document
from tests.mediaretrieval.engine.photos import photos_of

ALBUM = [
    Document(1, "A dog herds the sheep", ["dog"]),
    Document(2, "Two dogs asleep", ["Dogs"]),
    Document(3, "A dog", ["dog"]),
    Document(4, "A red tractor ploughs", ["tractor"]),
    Document(5, "A rusty tractor", ["tractor"]),
    Document(6, "An old violin", ["violin"]),
    Document(7, "A violin and its bow", ["violin"]),
    Document(8, "A glacier at dawn", ["glacier"]),
]
HOMES = {1: 10, 2: 10, 3: 10, 4: 20, 5: 20, 6: 30, 7: 30}


@pytest.fixture
def clustered(wordnet):
    def run(documents=ALBUM, method="default", threshold=0.5, pictures=None, **previous):
        return cluster(Items.of(wordnet, documents, pictures=pictures), method, threshold, Previous(**previous))

    return run


def members(groups):
    return sorted(group.members for group in groups)


def by_id(groups):
    return {group.id: group.members for group in groups}


def test_clusters_have_names_and_typical_covers_and_leave_out_what_is_like_nothing(clustered):
    groups = clustered()
    assert {group.name: group.members for group in groups} == {"Dog": [1, 2, 3], "Tractor": [4, 5], "Violin": [6, 7]}
    assert groups[0].cover == 3


def test_synonyms_share_a_cluster(clustered):
    documents = [
        Document(n, tags=[tag]) for n, tag in enumerate(["sofa", "automobile", "couch", "motorcar", "geese", "goose"])
    ]
    assert members(clustered(documents)) == [[0, 2], [1, 3], [4, 5]]


def test_a_higher_threshold_asks_for_more_similarity(clustered):
    assert members(clustered([*ALBUM, Document(9, "A dog", ["dog"])], threshold=0.99)) == [[3, 9]]


def test_a_name_is_spelt_as_it_was_written(clustered):
    groups = clustered([*ALBUM[:5], Document(20, "In Tromsø"), Document(21, "From Tromsø")])
    assert [group.name for group in groups if group.members == [20, 21]] == ["Tromsø"]


@pytest.mark.parametrize("said", [("", []), ("Holiday", ["2024"])], ids=["nothing", "the same of all"])
def test_pictures_decide_where_words_cannot(clustered, said):
    pictures = photos_of(["heron", "tram", "fern"] * 20)
    groups = clustered([Document(n, *said) for n in range(60)], pictures=pictures)
    assert members(groups) == [list(range(start, 60, 3)) for start in range(3)]
    assert [group.name for group in groups] == ["Heron", "Tram", "Fern"]


def test_pictures_of_different_birds_are_a_cluster_of_birds(clustered):
    pictures = photos_of(["heron", "owl", "parrot", "swan", "tram", "tram"])
    groups = clustered([Document(n) for n in range(6)], pictures=pictures)
    assert {group.name: group.members for group in groups} == {"Bird": [0, 1, 2, 3], "Tram": [4, 5]}


def test_a_name_has_no_stray_number_and_no_word_of_a_single_member(clustered):
    odd = [
        Document(20, "", ["0", "car", "angst"]),
        Document(21, "", ["0", "automobile"]),
        Document(22, "", ["0", "car"]),
    ]
    assert [group.name for group in clustered([*ALBUM[:3], *odd]) if 20 in group.members] == ["Car"]


@pytest.mark.parametrize("method", ["default", "published"])
def test_items_of_which_nothing_is_known_are_in_no_cluster(clustered, method):
    assert clustered([Document(1), Document(2)], method) == []


def test_as_published_the_leader_alone_decides(clustered):
    # Words that WordNet lacks match only themselves, so neighbours score 2/3 and the ends 1/3.
    chain = [Document(n, text) for n, text in enumerate(["qa qb qc", "qb qc qd", "qc qd qe"])]
    assert members(clustered(chain, "published")) == [[0, 1], [2]]
    assert members(clustered([chain[1], chain[0], chain[2]], "published")) == [[1, 0, 2]]


def test_as_published_the_fields_are_averaged_unless_one_is_empty(clustered):
    documents = [Document(0, "qa", ["qb"]), Document(1, "qa", ["qc"]), Document(2, "qa")]  # 0.5 is not above 0.5
    assert members(clustered(documents, "published")) == [[0, 2], [1]]


def test_clusters_keep_their_ids_and_a_new_one_has_none(clustered):
    assert by_id(clustered(clusters={1: 10, 2: 10, 4: 20})) == {10: [1, 2, 3], 20: [4, 5], None: [6, 7]}


def test_pinned_items_stay_and_others_return(clustered):
    groups = clustered(clusters={1: 10, 2: 10, 4: 20, 5: 20, 6: 10, 7: 30, 8: 20}, pinned={3, 8})
    assert by_id(groups) == {10: [1, 2], 20: [4, 5, 8], 30: [6, 7]}


def test_a_merge_holds_and_attracts_newcomers_of_either_kind(clustered):
    documents = [*ALBUM, Document(9, "A green tractor", ["tractor"])]
    groups = clustered(documents, clusters=HOMES | {4: 10, 5: 10}, merged={10})
    assert by_id(groups) == {10: [1, 2, 3, 4, 5, 9], 30: [6, 7]}


def test_a_named_cluster_does_not_vanish(clustered):
    assert by_id(clustered(clusters=HOMES | {3: 40}, named={40}))[40] == [3]


@pytest.mark.parametrize("method", ["default", "published"])
def test_joining_moves_only_the_new_items(wordnet, method):
    documents = [
        *ALBUM,
        Document(9, "A rusty tractor", ["tractor"]),
        Document(11, tags=["qa"]),
        Document(12, tags=["qa"]),
    ]
    previous = Previous(HOMES | {2: 30}, pinned={8})
    groups = join(Items.of(wordnet, documents), method, 0.8, previous, new=[8, 9, 11, 12])
    assert by_id(groups) == {10: [1, 3], 20: [4, 5, 9], 30: [2, 6, 7], None: [11, 12]}


def test_clustering_again_reads_the_earlier_clusters_no_more_often_for_more_items(clustered):
    class Counting(dict):
        passes = 0

        def values(self):
            self.passes += 1
            return super().values()

    few, many = Counting(HOMES), Counting(HOMES)
    clustered(ALBUM[:4], clusters=few)
    clustered(ALBUM, clusters=many)
    assert few.passes == many.passes
