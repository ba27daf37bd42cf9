from hypothesis import given
from hypothesis import strategies as st

from mediaretrieval.engine.images.annotation import distinct_tags
from mediaretrieval.fields import read_tags, write_tags


def test_tags_are_read_as_people_type_them():
    typed = ' cow,Cow; polar   bear\r\n"Paris, France" , 12" record,,'
    assert read_tags(typed) == ["cow", "polar bear", "Paris, France", '12" record']


@given(st.lists(st.text(' ",;aé\\'), max_size=5).map(distinct_tags))
def test_any_tags_survive_the_text_box(tags):
    assert read_tags(write_tags(tags)) == tags
